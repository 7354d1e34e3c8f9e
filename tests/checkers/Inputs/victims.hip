// Each kernel has something for inject.py to break.
#define KERNEL extern "C" __attribute__((global)) void
#define CALLEE extern "C" __attribute__((device, noinline)) int
#define SHARED __attribute__((shared))
#define ITEM __builtin_amdgcn_workitem_id_x()

extern SHARED int pool[];
SHARED int left[64], right[64];
__attribute__((device)) int counter = 7;
__attribute__((device)) int *cursor = &counter;
__attribute__((device)) int spare = 1;

CALLEE wide(const int *p) {
  asm volatile("v_mov_b32 v70, 0\n s_mov_b32 s28, 0" ::: "v70", "s28");
#ifdef __gfx90a__
  asm volatile("v_accvgpr_write_b32 a20, 0" ::: "a20");
#endif
  return *p;
}
CALLEE indexed(int at) {
  int room[50];
  for (int i = 0; i < 50; i++)
    room[i] = cursor[i];
  room[at]++;
  return room[cursor[at]];
}
CALLEE middle(int at) { return indexed(at) * indexed(at + 1); }
CALLEE pooled(int at) { return pool[at]++; }
CALLEE useLeft(int at) { return left[at]++; }
CALLEE useRight(int at) { return right[at]++; }
CALLEE item() { return __builtin_amdgcn_workitem_id_y(); }
CALLEE packet() { return ((const int *)__builtin_amdgcn_dispatch_ptr())[3]; }
CALLEE groups() { return ((const int *)__builtin_amdgcn_implicitarg_ptr())[1]; }
CALLEE depth(int n) { return n < 2 ? n : depth(n - 1) * depth(n - 2) + 1; }

KERNEL registers(int *p) { *p = wide(p); }
KERNEL stack(int *p) { *p = middle(*p); }
KERNEL recursive(int *p) { *p = depth(*p); }
KERNEL tile(int *p) {
  SHARED int own[256];
  own[ITEM] = *p;
  __builtin_amdgcn_s_barrier();
  *p = own[p[1]];
}
KERNEL one(int *p) { *p = useLeft(pooled(*p)); }
KERNEL two(int *p) { *p = useLeft(useRight(*p)); }
KERNEL three(int *p) { *p = useRight(pooled(*p)); }
KERNEL items(int *p) { *p = item(); }
KERNEL dispatch(int *p) { *p = packet(); }
KERNEL hidden(int *p) { *p = groups(); }
KERNEL product(float *p) { p[ITEM] *= p[ITEM + 64]; }

constexpr const char *names = "red green blue";
KERNEL pick(const char **p) { *p = names; }
KERNEL which(const char **p, long *out) { *out = *p - names; }
KERNEL letter(int *p) { *p = "one two three!"[*p]; }
