#pragma once

#include "compile/Timeline.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// Returns the report's "link", as docs/formats.md describes it.
llvm::json::Object describeLink(const Timeline &timeline);

} // namespace kerf
