// What every stage uses: HIP, the C++ library, and images in the GPU's memory.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <functional>
#include <iomanip>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

constexpr int blockSize = 256;

inline void check(hipError_t status) {
  if (status != hipSuccess)
    throw std::runtime_error(std::string("HIP: ") + hipGetErrorString(status));
}

/// An image as a kernel sees it. Reads past an edge give the edge.
template <class Pixel> struct View {
  Pixel *pixels;
  int width, height;

  __device__ Pixel &operator()(int x, int y) const {
    auto within = [](int at, int size) { return at < 0 ? 0 : at < size ? at : size - 1; };
    return pixels[within(y, height) * width + within(x, width)];
  }
};

template <class Pixel> class Image {
public:
  Image(int width, int height) : width(width), height(height) {
    void *memory = nullptr;
    check(hipMalloc(&memory, size() * sizeof(Pixel)));
    pixels.reset(static_cast<Pixel *>(memory));
  }

  size_t size() const { return size_t(width) * height; }
  unsigned blocks() const { return (size() + blockSize - 1) / blockSize; }
  View<Pixel> view() const { return {pixels.get(), width, height}; }

  std::vector<Pixel> download() const {
    std::vector<Pixel> copy(size());
    check(hipMemcpy(copy.data(), pixels.get(), size() * sizeof(Pixel), hipMemcpyDeviceToHost));
    return copy;
  }

  const int width, height;

private:
  struct Free {
    void operator()(Pixel *memory) const { (void)hipFree(memory); }
  };
  std::unique_ptr<Pixel, Free> pixels;
};

using Settings = std::map<std::string, float>;
