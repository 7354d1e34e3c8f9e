#pragma once

#include "split/Splitter.h"

namespace kerf {

/// The version is raised only by a change that a reader of the earlier format would misread.
constexpr int planFormatVersion = 1;

/// Holds what a plan file says beyond the split itself.
struct PlanDescription {
  /// The mode is "parts", "kernel", "source" or "attribute=NAME".
  std::string mode;
  /// Only linkable parts have a strategy and a requested number.
  std::string strategy;
  unsigned requestedParts = 0;
  /// These are the names of the pieces' files.
  std::vector<std::string> files;
};

void writePlanJson(const Index &index, const Split &split, const PlanDescription &description,
                   llvm::raw_ostream &stream);

/// Reads back only the mode and the files.
Expected<PlanDescription> readPlanJson(llvm::StringRef text);

/// Returns the sorted paths of the files in `folder` that have a part's name.
Expected<std::vector<std::string>> findPartFiles(llvm::StringRef folder);

} // namespace kerf
