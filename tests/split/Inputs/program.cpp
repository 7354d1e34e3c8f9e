// Exits 0 if exceptions, virtual calls, type information and initializers all work.

static int destroyed;

struct Shape {
  virtual ~Shape() { ++destroyed; }
  virtual int sides() const = 0;
};

namespace {
struct Triangle : Shape {
  int sides() const override { return 3; }
};
} // namespace

template <int N> struct Polygon : Shape {
  int sides() const override { return N; }
};

int next() {
  static int count;
  return ++count;
}

static int first = next(), afterFirst = next();
inline int second = next();
template <class T> int perType = next();
thread_local int perThread = next();

inline int once() {
  static int value = next();
  return value;
}

static void fail(const Shape &shape) {
  Triangle unwound;
  if (dynamic_cast<const Polygon<5> *>(&shape))
    throw Polygon<7>();
}

static int recover(const Shape &shape) {
  try {
    fail(shape);
  } catch (const Shape &thrown) {
    return thrown.sides();
  }
  return shape.sides();
}

int main() {
  if (recover(Triangle()) != 3 || recover(Polygon<5>()) != 7)
    return 1;
  if (destroyed != 5 || first + afterFirst + second + perType<char> != 10 || first > afterFirst)
    return 2;
  return perThread != 5 || once() != 6 || once() != 6 ? 3 : 0;
}
