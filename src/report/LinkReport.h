#pragma once

#include "compile/Timeline.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// The report's "link", as docs/explain.md describes it.
llvm::json::Object describeLink(const Timeline &timeline);

} // namespace kerf
