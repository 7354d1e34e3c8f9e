// A small framework in the style of a structured-mesh code: boxes, checked arrays, and loops that
// take a lambda. Every kernel of the library is an instance of one of the two templates at the end.
#pragma once
#include "../gpu/compat.h"
#include <cassert>

#define DEVICE __device__ __forceinline__

namespace mesh {

constexpr int kBlock = 256;
enum Conserved { Density, MomentumX, MomentumY, MomentumZ, Energy, kConserved };

struct Cell {
  int i, j, k;
  DEVICE Cell shifted(int axis, int by) const {
    return {i + by * (axis == 0), j + by * (axis == 1), k + by * (axis == 2)};
  }
};

struct Box {
  Cell low, high;
  __host__ __device__ int width() const { return high.i - low.i + 1; }
  __host__ __device__ int depth() const { return high.j - low.j + 1; }
  __host__ __device__ int cells() const { return width() * depth() * (high.k - low.k + 1); }
  DEVICE Cell cell(int n) const {
    return {low.i + n % width(), low.j + n / width() % depth(), low.k + n / width() / depth()};
  }
  DEVICE bool contains(Cell c) const {
    return (c.i >= low.i) & (c.i <= high.i) & (c.j >= low.j) & (c.j <= high.j) & (c.k >= low.k) &
           (c.k <= high.k);
  }
};

template <class T> struct Field {
  T *data;
  Box box;
  long row, plane, component;
  DEVICE T &operator()(Cell c, int n = 0) const {
    assert(box.contains(c));
    return data[c.i - box.low.i + (c.j - box.low.j) * row + (c.k - box.low.k) * plane +
                n * component];
  }
};

struct Geometry {
  double origin[3], spacing[3];
  DEVICE double x(Cell c) const { return origin[0] + (c.i + 0.5) * spacing[0]; }
  DEVICE double y(Cell c) const { return origin[1] + (c.j + 0.5) * spacing[1]; }
  DEVICE double z(Cell c) const { return origin[2] + (c.k + 0.5) * spacing[2]; }
};

template <class T> struct Level {
  Box box;
  Geometry geometry;
  Field<T> state, next, work;
  T step;
};

template <int Axis, class T> DEVICE T slope(const Field<T> &f, Cell c, int n = 0) {
  return (f(c.shifted(Axis, 1), n) - f(c.shifted(Axis, -1), n)) / 2;
}

template <int Axis, class T> DEVICE T curvature(const Field<T> &f, Cell c, int n = 0) {
  return f(c.shifted(Axis, 1), n) - 2 * f(c, n) + f(c.shifted(Axis, -1), n);
}

// These are defined in lib/material.hip.
__device__ __attribute__((noinline)) double pressure(double density, double energy);
__device__ __attribute__((noinline)) double conductivity(double density, double temperature);

template <class F> __global__ __launch_bounds__(kBlock) void each_cell(Box box, F body) {
  for (int n = blockIdx.x * kBlock + threadIdx.x; n < box.cells(); n += gridDim.x * kBlock)
    body(box.cell(n));
}

template <class T, class F> __global__ __launch_bounds__(kBlock) void sum_cells(Box box, T *out, F term) {
  __shared__ T partial[kBlock];
  T own = 0;
  for (int n = blockIdx.x * kBlock + threadIdx.x; n < box.cells(); n += gridDim.x * kBlock)
    own += term(box.cell(n));
  partial[threadIdx.x] = own;
  for (int half = kBlock / 2; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

template <class F> void for_each(Box box, F body) {
  each_cell<<<box.cells() / kBlock + 1, kBlock>>>(box, body);
}

template <class T, class F> void sum(Box box, T *out, F term) {
  sum_cells<<<64, kBlock>>>(box, out, term);
}

} // namespace mesh

// Instantiates a step of the library for both precisions and all three axes.
#define ALONG_AXES(name, T)                                                                        \
  template void name<T, 0>(mesh::Level<T>);                                                        \
  template void name<T, 1>(mesh::Level<T>);                                                        \
  template void name<T, 2>(mesh::Level<T>);
#define INSTANTIATE(name) ALONG_AXES(name, float) ALONG_AXES(name, double)
