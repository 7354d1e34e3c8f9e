#pragma once

#include "steps/Timeline.h"

namespace kerf {

/// Returns the report's `build`: where the time of all these commands went.
llvm::json::Object describeBuild(llvm::ArrayRef<Timeline> commands);

/// Writes the same for a terminal, with only the slowest commands.
void writeBuildSummary(llvm::ArrayRef<Timeline> commands, llvm::raw_ostream &stream);

/// Returns the report's "link", as docs/reference.md describes it.
llvm::json::Object describeLink(const Timeline &timeline);

} // namespace kerf
