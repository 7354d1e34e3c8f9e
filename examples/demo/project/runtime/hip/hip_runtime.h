// The few names of HIP that the project uses, so that the demo needs no ROCm. The benchmarks build
// the same project with the real header.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))

#include <stdlib.h>

// clang's wrapper of <new> calls these on the device.
extern "C" __device__ void *malloc(size_t);
extern "C" __device__ void free(void *);

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};
#define threadIdx dim3(__builtin_amdgcn_workitem_id_x())
#define blockIdx dim3(__builtin_amdgcn_workgroup_id_x())

enum hipError_t { hipSuccess };
enum hipMemcpyKind { hipMemcpyHostToDevice = 1, hipMemcpyDeviceToHost };

extern "C" {
const char *hipGetErrorString(hipError_t);
hipError_t hipMalloc(void **, size_t);
hipError_t hipFree(void *);
hipError_t hipMemcpy(void *, const void *, size_t, hipMemcpyKind);
hipError_t hipLaunchKernel(const void *, dim3, dim3, void **, size_t, void *);
hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, void * = nullptr);
}
