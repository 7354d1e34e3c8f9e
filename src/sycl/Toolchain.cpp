#include "sycl/Toolchain.h"

#include "ir/Source.h"

#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace kerf::sycl {

constexpr unsigned oldestSupportedLlvm = 21;

std::optional<unsigned> llvmOfIntelRelease(StringRef producer) {
  VersionTuple release;
  if (!producer.consume_front("Intel.oneAPI.DPCPP.Compiler_") || release.tryParse(producer))
    return std::nullopt;
  if (release < VersionTuple(2025, 2))
    return 20;
  return release < VersionTuple(2026) ? std::optional(21U) : std::nullopt;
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
