struct Pair {
  int first, second;
};
enum Mode { Slow, Fast };

static struct Pair last;
enum Mode mode;

__attribute__((noinline)) static int sum(struct Pair *pair) {
  static int calls;
  int total = pair->first + pair->second + calls++;
  return total;
}

__attribute__((KERNEL)) void kernel(int *out) {
  last.first = *out;
  *out = sum(&last) + mode;
}
