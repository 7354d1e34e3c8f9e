#include "plan/Buckets.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

using namespace kerf;

namespace {

constexpr uint64_t bucketSize = 1000;

struct Kernel {
  std::string name;
  uint64_t weight;
};

std::vector<Kernel> makeKernels(std::mt19937 &random) {
  std::vector<Kernel> kernels(2000);
  for (Kernel &kernel : kernels)
    kernel = {"kernel" + std::to_string(random()), 20 + random() % 200};
  return kernels;
}

/// Each bucket is a list of names and weights, so it differs if its key would.
std::set<std::string> bucketsOf(const std::vector<Kernel> &kernels) {
  std::vector<BucketItem> items;
  items.reserve(kernels.size());
  for (const Kernel &kernel : kernels)
    items.push_back({kernel.name, kernel.weight});
  std::vector<std::string> buckets;
  std::vector<bool> starts = findBucketStarts(items, {bucketSize});
  for (auto [kernel, isFirst] : llvm::zip_equal(kernels, starts))
    (isFirst ? buckets.emplace_back() : buckets.back()) +=
        kernel.name + ":" + std::to_string(kernel.weight) + " ";
  return {buckets.begin(), buckets.end()};
}

TEST(Buckets, WeighAboutTheirSize) {
  std::mt19937 random(1);
  std::vector<Kernel> kernels = makeKernels(random);
  uint64_t total = 0;
  for (const Kernel &kernel : kernels)
    total += kernel.weight;
  uint64_t mean = total / bucketsOf(kernels).size();
  EXPECT_GT(mean, bucketSize * 8 / 10);
  EXPECT_LT(mean, bucketSize * 13 / 10);
}

TEST(Buckets, AnEditOrANewKernelChangesOnlyThoseNearby) {
  std::mt19937 random(2);
  std::vector<Kernel> kernels = makeKernels(random);
  constexpr size_t edits = 200;
  size_t allChanged = 0;
  for (size_t edit = 0; edit < edits; ++edit) {
    std::set<std::string> before = bucketsOf(kernels);
    auto place = kernels.begin() + static_cast<ptrdiff_t>(random() % kernels.size());
    if (edit % 2)
      place->weight += 1 + random() % 30;
    else
      kernels.insert(place, {"new" + std::to_string(edit), 100});
    size_t changed = llvm::count_if(
        bucketsOf(kernels), [&](const std::string &bucket) { return !before.contains(bucket); });
    EXPECT_LE(changed, 3U);
    allChanged += changed;
  }
  EXPECT_LT(allChanged, edits * 13 / 10);
}

TEST(Buckets, AHeavyItemIsAlone) {
  std::vector<bool> starts =
      findBucketStarts({{"a", 1}, {"b", 1}, {"heavy", bucketSize}, {"c", 1}}, {bucketSize});
  EXPECT_TRUE(starts[0] && starts[2] && starts[3]);
}

} // namespace
