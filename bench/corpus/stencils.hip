// Unrolled stencils: a short source with no header, whose time goes to the back end.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

template <int Radius, int Seed> __device__ inline float smooth(const float *in, int at, int pitch) {
  float sum = 0;
#pragma unroll
  for (int row = 0; row < 12; ++row) {
#pragma unroll
    for (int column = 0; column < 12; ++column) {
      float value = in[at + row * pitch * Radius + column];
      sum += value > Seed ? value * (row + Seed) : __builtin_fmaf(value, sum, column);
    }
  }
  return sum;
}

#define STENCIL(number, scale)                                                                     \
  __global__ void stencil##number(float *out, const float *in, int pitch) {                        \
    int at = __builtin_amdgcn_workitem_id_x();                                                     \
    out[at] = scale * smooth<number % 4 + 1, number>(in, at, pitch);                               \
  }
#define TEN(tens)                                                                                  \
  STENCIL(tens##0, 2);                                                                             \
  STENCIL(tens##1, 2);                                                                             \
  STENCIL(tens##2, 2);                                                                             \
  STENCIL(tens##3, 2);                                                                             \
  STENCIL(tens##4, 2);                                                                             \
  STENCIL(tens##5, 2);                                                                             \
  STENCIL(tens##6, 2);                                                                             \
  STENCIL(tens##7, 2);                                                                             \
  STENCIL(tens##8, 2);                                                                             \
  STENCIL(tens##9, 2)

TEN(1);
TEN(2);
TEN(3);
STENCIL(99, 2.5f);
TEN(4);
TEN(5);
TEN(6);
