#pragma once

#include "kerf/Options.h"
#include "plan/LinkOptions.h"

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

} // namespace kerf
