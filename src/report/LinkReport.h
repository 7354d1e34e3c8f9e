#pragma once

#include "steps/Timeline.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// Returns the report's "link", as docs/reference.md describes it.
llvm::json::Object describeLink(const Timeline &timeline);

} // namespace kerf
