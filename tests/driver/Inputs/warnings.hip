// The back end warns of functions whose names stand in each kind of place.
#include "runtime.h"

#define LOOP _Pragma("unroll") for (int at = thread; p[at]; at = p[at]) synchronize()
#define WIDE __attribute__((amdgpu_flat_work_group_size(1, 256), amdgpu_waves_per_eu(4)))
#define APART __attribute__((noinline))

template <int N> __global__ WIDE void wide(float *p) {
  __shared__ float tile[15000];
  tile[thread] = p[N];
  synchronize();
  p[thread] = tile[thread + 7];
}
template __global__ void wide<1>(float *);
template __global__ void wide<2>(float *);

__global__ void frame(int *p) {
  volatile int local[64];
  local[*p] = 0;
}

#define NAMED(name) __global__ void name(int *p) { LOOP; }
NAMED(
  onNextLine)
#define PASTED(type) __global__ void pasted_##type(type *p) { LOOP; }

#ifdef AMBIGUOUS
  PASTED(int)
__global__ void overloaded(int *p) { LOOP; }
  __global__ void overloaded(short *p) { LOOP; }
template <class T> __global__ void special(T *p) { LOOP; }
template <>
__global__ void special<char>(char *p) { LOOP; }
template __global__ void special(long *);

struct Walker {
  __device__ APART Walker(int *p) { LOOP; }
  __device__ APART void operator()(int *p) { LOOP; }
};
__global__ void members(int *p) {
  Walker{p}(p);
  p[1] = [=](int step) APART { LOOP; return p[step]; }(p[2]);
}
#endif

#pragma clang diagnostic push
#ifdef PRAGMA
_Pragma(PRAGMA)
#endif
__global__ void underPragma(int *p) { LOOP; }
#pragma clang diagnostic pop
