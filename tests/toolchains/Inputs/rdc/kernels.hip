// Kernels that share callees, and kernels that share nothing.
#include "shared.h"

template <int N> __global__ void smooth(float *data) {
  float x = blend(data + N, thread());
  data[thread()] = N % 2 ? wave(x) + x : x * N;
}

template <int N> __global__ void scale(float *data) {
  __shared__ float tile[32 * N];
  tile[thread()] = data[__builtin_amdgcn_workgroup_id_x() * N];
  synchronize();
  for (int i = 0; i < 4 * N; ++i)
    data[thread() + 64 * i] *= tile[i];
}

__global__ void rotate(float *data) { data[thread()] = exchange(wave(data[0])); }
__global__ void recurse(int *data) { data[thread()] = depth(data[0]); }
__global__ void count(float *data) { ++launches, data[0] = filter(data[1]); }

template <int N> void launch(float *data) {
  smooth<N><<<1, 64>>>(data);
  scale<N><<<1, 32>>>(data);
  if constexpr (N > 1)
    launch<N - 1>(data);
}

int main() {
  launch<10>(nullptr);
  rotate<<<1, 64>>>(nullptr);
  recurse<<<1, 64>>>(nullptr);
  count<<<1, 64>>>(nullptr);
}
