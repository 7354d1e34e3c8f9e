// The kernels that all stages share.
#pragma once

#include "common.h"

/// Calls `work` with this thread's pixel, if the image has one for it.
template <class Pixel, class Work> __device__ void atPixel(View<Pixel> image, Work work) {
  int index = blockIdx.x * blockSize + threadIdx.x;
  if (index < image.width * image.height)
    work(index % image.width, index / image.width);
}

template <int Radius, class Pixel> __global__ void blur(View<Pixel> out, View<Pixel> in) {
  atPixel(out, [&](int x, int y) {
    Pixel sum = 0, weights = 0;
    for (int row = -Radius; row <= Radius; ++row)
      for (int column = -Radius; column <= Radius; ++column) {
        Pixel weight = Pixel(1) / (1 + row * row + column * column);
        sum += weight * in(x + column, y + row);
        weights += weight;
      }
    out(x, y) = sum / weights;
  });
}

template <class Pixel> __global__ void sharpen(View<Pixel> image, View<Pixel> blurred) {
  atPixel(image, [&](int x, int y) { image(x, y) += 0.625f * (image(x, y) - blurred(x, y)); });
}
