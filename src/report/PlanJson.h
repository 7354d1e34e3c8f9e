#pragma once

#include "split/Splitter.h"

namespace kerf {

/// Raised only by a change that a reader of the earlier format would misread.
constexpr int planFormatVersion = 1;

/// What a plan file says beyond the split itself.
struct PlanDescription {
  /// "parts", "kernel", "source" or "attribute=NAME".
  std::string mode;
  /// Only of linkable parts.
  std::string strategy;
  unsigned requestedParts = 0;
  /// The name of each part's file.
  std::vector<std::string> files;
};

void writePlanJson(const Index &index, const Split &split, const PlanDescription &description,
                   llvm::raw_ostream &stream);

/// Reads back only the mode and the files.
Expected<PlanDescription> readPlanJson(llvm::StringRef text);

/// The paths of the files in `folder` that are named as parts are. Sorted.
Expected<std::vector<std::string>> findPartFiles(llvm::StringRef folder);

} // namespace kerf
