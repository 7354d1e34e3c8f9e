// No one release of HIP's headers compiles with every clang, so this has the little that is needed.
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x) : x(x), y(1), z(1) {}
};
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = nullptr);
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

__device__ inline unsigned thread() { return __builtin_amdgcn_workitem_id_x(); }
__device__ inline void synchronize() {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
  __builtin_amdgcn_s_barrier();
}

extern __device__ unsigned launches;
extern __device__ float (*filter)(float);

__device__ float blend(const float *values, int count);
__device__ float wave(float x);
__device__ float exchange(float x);
__device__ int depth(int n);
