// One stage of an image pipeline. The demo and the benchmarks copy it under other numbers.
#include "stage0.h"

#include "filters.h"

namespace stage0 {

constexpr int number = 0;

__global__ void expose(View<float> image, float gain) {
  atPixel(image, [&](int x, int y) {
    float light = image(x, y) * gain;
    image(x, y) = light * (light + 0.375f) / (light * light + number + 1);
  });
}

__global__ void findEdges(View<float> out, View<float> in, float least) {
  atPixel(out, [&](int x, int y) {
    float across = in(x + 1, y) - in(x - 1, y), down = in(x, y + 1) - in(x, y - 1);
    float strength = across * across + down * down;
    out(x, y) = strength > least * (number + 1) ? strength : 0;
  });
}

template <int Reach> __global__ void erode(View<float> out, View<float> in) {
  atPixel(out, [&](int x, int y) {
    float least = in(x, y);
    for (int step = 1; step <= Reach; ++step)
      for (float near : {in(x - step, y), in(x + step, y), in(x, y - step), in(x, y + step)})
        least = near < least ? near : least;
    out(x, y) = least;
  });
}

Settings readSettings(std::istream &in) {
  Settings settings = {{"gain", 1}, {"least", 0.01f}};
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    std::string name;
    if (!(words >> name) || name[0] == '#')
      continue;
    if (!(words >> settings[name]))
      throw std::invalid_argument("no value for " + name);
  }
  return settings;
}

/// Returns each level of brightness with its count of pixels, the commonest first.
static std::vector<std::pair<int, size_t>> commonLevels(const std::vector<float> &pixels) {
  std::unordered_map<int, size_t> counts;
  for (float pixel : pixels)
    ++counts[int(pixel * 255)];
  std::vector<std::pair<int, size_t>> levels(counts.begin(), counts.end());
  std::sort(levels.begin(), levels.end(), [](const auto &a, const auto &b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  return levels;
}

template <class Pixel> static std::string describe(std::vector<Pixel> pixels) {
  if (pixels.empty())
    return "empty\n";
  std::sort(pixels.begin(), pixels.end());
  std::ostringstream report;
  report << std::fixed << std::setprecision(3) << "mean "
         << std::accumulate(pixels.begin(), pixels.end(), 0.0) / pixels.size() << '\n';
  for (int percent : {1, 25, 50, 75, 99})
    report << std::setw(3) << percent << "% " << pixels[pixels.size() * percent / 100] << '\n';
  for (auto [level, count] : commonLevels(pixels))
    if (count * 100 >= pixels.size())
      report << "level " << level << ": " << count << '\n';
  return report.str();
}

std::string run(Image<float> &image, const Settings &settings) {
  Image<float> spare(image.width, image.height);
  unsigned blocks = image.blocks();
  expose<<<blocks, blockSize>>>(image.view(), settings.at("gain"));
  blur<2><<<blocks, blockSize>>>(spare.view(), image.view());
  blur<4><<<blocks, blockSize>>>(image.view(), spare.view());
  sharpen<<<blocks, blockSize>>>(image.view(), spare.view());
  findEdges<<<blocks, blockSize>>>(spare.view(), image.view(), settings.at("least"));
  erode<2 + number % 3><<<blocks, blockSize>>>(image.view(), spare.view());
  return "Stage " + std::to_string(number) + '\n' + describe(image.download());
}

} // namespace stage0
