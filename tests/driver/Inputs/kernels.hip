// Kernels that share each kind of thing that a front end's module has.
#include "runtime.h"

#include "loops.h"

#warning "Both front ends say this once."

__device__ int counter;
__device__ int usedOnlyByDeadCode;
__constant__ float weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static __device__ int calls;
static __device__ const float table[100] = {3, 1, 4, 1, 5, 9, 2, 6};

template <class T> struct Limits {
  static constexpr T values[3] = {1, 10, 100};
};

__device__ inline float sumOfBlock(float x) {
  __shared__ float partial[64];
  partial[thread % 64] = x;
  synchronize();
  return partial[0] + partial[63];
}

// This is too large to inline, unless a call is its last.
static __device__ float polynomial(const float *p, float x) {
#pragma unroll
  for (int term = 0; term < 400; ++term)
    x = x * p[term] + p[term + 1] / x;
  return x;
}

__device__ __attribute__((noinline, weak)) void fail(int *p) { *p = -1; }
__device__ int exported(int x) { return x * usedOnlyByDeadCode; }
static __device__ int depth(int n) { return n < 2 ? n : depth(n - 1) + depth(n - 2); }
static __device__ float twice(float x) { return 2 * x; }
static __device__ float half(float x) { return x / 2; }
__device__ float (*filter)(float) = half;

template <int N> __global__ void reduce(float *p) { p[N] = sumOfBlock(p[thread] * weights[N]); }
template <int N> __global__ void evaluate(float *p) { p[thread] = polynomial(p + N, p[thread]); }
template <int N> __global__ void lookUp(float *p, int at) {
  p[N] = table[at] * Limits<float>::values[at % 3];
}
template <int N> __global__ void check(int *p) {
  if (p[thread] > N)
    fail(p);
  counter += depth(p[N]);
}
template <int N> __global__ void callByConstant(float *p) {
  constexpr auto step = twice;
  p[N] = step(p[thread]);
}

__global__ void count() { ++calls; }
__global__ void readCount(int *p) { *p = calls; }
__global__ void chooseFilter() { filter = half; }
#ifndef DIRECT_CALLS
__global__ void applyFilter(float *p) { p[thread] = filter(p[thread]); }
#endif
namespace {
__global__ void anonymous(const float **p) { *p = table; }
} // namespace

template <int N> void launch(float *p, int *q) {
  reduce<N><<<1, 64>>>(p);
  evaluate<N><<<1, 64>>>(p);
  lookUp<N><<<1, 64>>>(p, 2);
  check<N><<<1, 64>>>(q);
  callByConstant<N><<<1, 64>>>(p);
  chase<N><<<1, 64>>>(q);
  anonymous<<<1, 1>>>(nullptr);
}
template void launch<0>(float *, int *);
template void launch<1>(float *, int *);
