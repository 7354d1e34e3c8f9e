#include "sycl/Toolchain.h"

#include "ir/Source.h"

#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace kerf::sycl {

constexpr unsigned oldestSupportedLlvm = 21;

static std::optional<VersionTuple> releaseOf(StringRef producer) {
  VersionTuple release;
  if (!producer.consume_front(intelProducer) || release.tryParse(producer))
    return std::nullopt;
  return release;
}

std::optional<unsigned> llvmOfIntelRelease(StringRef producer) {
  std::optional<VersionTuple> release = releaseOf(producer);
  if (!release || *release >= VersionTuple(2026))
    return std::nullopt;
  return *release < VersionTuple(2025, 2) ? 20 : 21;
}

std::string reasonToLeave(StringRef producer, unsigned ours) {
  std::optional<VersionTuple> release = releaseOf(producer);
  std::string name = release ? "DPC++ " + release->getAsString() : producer.str();
  if (!release || *release < VersionTuple(2025, 3) || *release >= VersionTuple(2025, 4))
    return "kerf's own is tested only with DPC++ 2025.3, and this is " + name;
  if (llvmOfIntelRelease(producer) < ours)
    return name + " cannot read the bitcode of LLVM " + std::to_string(ours) +
           ", which this kerf writes";
  return "";
}

Error checkToolchain(StringRef input, StringRef producer, unsigned ours,
                     const WarningHandler &warnings) {
  std::optional<unsigned> intel = llvmOfIntelRelease(producer);
  unsigned theirs = intel.value_or(llvmVersionOf(producer).value_or(ours));
  if (theirs >= ours)
    return Error::success();

  std::string fix = theirs >= oldestSupportedLlvm
                        ? "build kerf on LLVM " + std::to_string(theirs)
                        : "upgrade the toolchain to LLVM " + std::to_string(ours) +
                              ", or use its own sycl-post-link";
  std::string problem = ("written by " + producer + ", which " + (intel ? "cannot" : "may not") +
                         " read the LLVM " + Twine(ours) + " bitcode that this kerf writes; " + fix)
                            .str();
  if (intel)
    return fileError(input, problem);
  warn(warnings, input + ": " + problem);
  return Error::success();
}

} // namespace kerf::sycl
