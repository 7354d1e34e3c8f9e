// Eight kernels that draw procedural textures from one exported hash function. It includes no HIP
// header, so that clang alone compiles it.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

constexpr int tileSize = 16;

// Exported, so it must be defined once. LLVM's splitter therefore keeps all its callers together.
__device__ __attribute__((noinline, visibility("protected"))) float hash(int x, int y) {
  unsigned bits = x * 0x9e3779b1u + y * 0x85ebca77u;
  bits = (bits ^ bits >> 15) * 0xc2b2ae3du;
  return (bits >> 8) * 0x1p-24f;
}

static __device__ float mix(float a, float b, float t) { return a + (b - a) * t * t * (3 - 2 * t); }

static __device__ float noise(float x, float y) {
  int left = x, top = y;
  float upper = mix(hash(left, top), hash(left + 1, top), x - left);
  float lower = mix(hash(left, top + 1), hash(left + 1, top + 1), x - left);
  return mix(upper, lower, y - top);
}

template <int Octaves> static __device__ float fractal(float x, float y) {
  float sum = 0;
#pragma unroll
  for (int octave = 1; octave <= Octaves; ++octave)
    sum += noise(x * (1 << octave), y * (1 << octave)) / (1 << octave);
  return sum;
}

static __device__ int column() { return __builtin_amdgcn_workitem_id_x(); }
static __device__ int row() { return __builtin_amdgcn_workitem_id_y(); }

// Runs the shader for this thread's pixel of the tile.
template <class Shader> static __device__ void shade(float *tile, Shader shader) {
  tile[row() * tileSize + column()] = shader(float(column()) / tileSize, float(row()) / tileSize);
}

extern "C" {

__global__ void clouds(float *tile) {
  shade(tile, [](float x, float y) { return fractal<6>(x, y); });
}

__global__ void hills(float *tile) {
  shade(tile, [](float x, float y) { return fractal<3>(x, y); });
}

__global__ void ridges(float *tile) {
  shade(tile, [](float x, float y) { return 1 - __builtin_fabsf(2 * fractal<5>(x, y) - 1); });
}

__global__ void marble(float *tile) {
  shade(tile, [](float x, float y) { return __builtin_amdgcn_sinf(x + fractal<4>(x, y)); });
}

__global__ void wood(float *tile) {
  shade(tile, [](float x, float y) { return __builtin_amdgcn_fractf(20 * fractal<2>(x, y)); });
}

__global__ void smoke(float *tile) {
  shade(tile, [](float x, float y) { return fractal<4>(x + fractal<3>(y, x), y); });
}

__global__ void stars(float *tile) {
  shade(tile, [](float x, float y) { return hash(x * 997, y * 997) > 0.99f ? 1.0f : 0.0f; });
}

__global__ void emboss(float *tile) {
  __shared__ float height[tileSize * tileSize];
  shade(height, [](float x, float y) { return fractal<4>(x, y); });
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  int pixel = row() * tileSize + column();
  tile[pixel] = height[pixel] - height[pixel ^ 1];
}

} // extern "C"
