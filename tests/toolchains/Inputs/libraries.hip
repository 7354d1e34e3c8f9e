// Kernels that share what HIP's headers and the device libraries bring.
#include <cassert>
#include <hip/hip_runtime.h>

template <int N> __global__ void report(const int *p) {
  assert(p[threadIdx.x] != N);
  printf("%d of %d\n", p[blockIdx.x], N);
}
template <int N> __global__ void solve(double *p) {
  p[threadIdx.x] = pow(sin(p[N]), tgamma(p[threadIdx.x]));
}
template __global__ void report<0>(const int *);
template __global__ void report<1>(const int *);
template __global__ void solve<0>(double *);
template __global__ void solve<1>(double *);
