// Functions that kernels of another file share.
#include "shared.h"

__device__ unsigned launches;
__constant__ float weights[4] = {0.5f, 0.25f, 0.125f, 0.125f};

__device__ __attribute__((noinline)) float blend(const float *values, int count) {
  float window[24];
  for (int i = 0; i < 24; ++i)
    window[i] = values[i] * weights[i % 4];
  return window[count % 24] + window[(count + 7) % 24];
}

__device__ __attribute__((noinline)) float wave(float x) { return __builtin_sinf(x) * __builtin_expf(-x); }

// The back end lays out this LDS for all the kernels that call it.
__device__ __attribute__((noinline)) float exchange(float x) {
  __shared__ float tile[64];
  tile[thread() % 64] = x;
  synchronize();
  return tile[(thread() + 1) % 64];
}

__device__ __attribute__((noinline)) int depth(int n) { return n < 2 ? n : depth(n - 1) * depth(n - 2) + 1; }

static __device__ float halve(float x) { return x / 2; }
__device__ float (*filter)(float) = halve;
