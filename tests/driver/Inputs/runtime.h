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

// As in HIP, every kernel names an empty weak variable.
struct Coordinates {
  __device__ operator unsigned() const { return __builtin_amdgcn_workitem_id_x(); }
};
extern const __device__ __attribute__((weak)) Coordinates thread{};

__device__ inline void synchronize() {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
  __builtin_amdgcn_s_barrier();
}
