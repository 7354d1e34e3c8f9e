#pragma once

#include "kerf/Options.h"
#include "plan/LinkOptions.h"
#include "settings/Settings.h"
#include "split/Splitter.h"
#include "tools/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace kerf {

/// Declares the flags of LLVM's AMDGPU splitter, each under a name that starts with `prefix`.
class SearchFlags {
public:
  explicit SearchFlags(llvm::StringRef prefix);

  SearchOptions searchOptions() const { return {maxDepth, largeThreshold, mergeThreshold}; }
  LinkOptions linkOptions() const {
    return {.externalizeVariables = !noExternalizeGlobals,
            .externalizeAddressTaken = !noExternalizeAddressTaken};
  }

private:
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver names{storage};
  llvm::cl::opt<unsigned> maxDepth;
  llvm::cl::opt<float> largeThreshold, mergeThreshold;
  llvm::cl::opt<bool> noExternalizeGlobals, noExternalizeAddressTaken;
};

/// `report` and `why` split into this many parts unless they are told otherwise.
constexpr unsigned partsToExplain = 16;

/// `split`, `report` and `why` share these flags, which say how to split.
class PlanFlags {
public:
  /// With `defaultParts`, it is no error to give neither `--parts` nor `--by`.
  explicit PlanFlags(unsigned defaultParts = 0) : defaultParts(defaultParts) {}

  Error check(const Settings &settings) const;
  /// Is set if `report` or `why` is asked about the pieces of a link, with `--by unit|group`.
  std::optional<Policy> linkPolicy() const;
  /// Returns 0 unless the pieces are linkable parts.
  unsigned parts() const;
  /// Returns "parts", or what `--by` says.
  std::string mode() const { return parts() ? "parts" : by.getValue(); }
  SplitOptions options(Tool &tool) const;
  /// Reads a module, which lasts until the program exits.
  Expected<Input &> load(const Tool &tool, llvm::StringRef path, const SplitOptions &options) const;
  Expected<Split> plan(Input &input, const SplitOptions &options) const;

private:
  unsigned defaultParts;
  llvm::cl::opt<unsigned> givenParts{
      "parts", llvm::cl::value_desc("N"),
      llvm::cl::desc("Make at most N parts that link back together")};
  llvm::cl::opt<std::string> by{
      "by", llvm::cl::value_desc("kernel|source|attribute=NAME"),
      llvm::cl::desc(defaultParts ? "Explain self-contained images; or, given "
                                    "unit or group, what ties the buckets of a link"
                                  : "Make self-contained images")};
  llvm::cl::opt<Strategy> strategy{
      "strategy", llvm::cl::desc("How --parts places functions"), llvm::cl::init(Strategy::Best),
      llvm::cl::values(
          clEnumValN(Strategy::Best, "best", "Count shared code, then refine (default)"),
          clEnumValN(Strategy::Search, "search", "LLVM's AMDGPU algorithm"))};
  llvm::cl::opt<unsigned> threads{
      "j", llvm::cl::Prefix, llvm::cl::value_desc("N"),
      llvm::cl::desc("Use N threads (default: KERF_JOBS, or the cores that this process may use, "
                     "within a cgroup's CPU quota)")};
  llvm::cl::opt<std::string> toolchain{
      "toolchain", llvm::cl::value_desc("clang"),
      llvm::cl::desc("Read the module with this clang, and write what its LLVM reads")};
  SearchFlags search{""};
};

/// Reads a module, which lasts until the program exits.
Expected<Input &> loadFile(const Tool &tool, llvm::StringRef path, const SplitOptions &options);

} // namespace kerf
