// Says what ties the units or groups of a link. The pieces come from a module or from a stats file.

#pragma once

#include "index/Program.h"
#include "steps/Timeline.h"
#include "target/Target.h"

namespace kerf {

/// Returns the units or groups that a link would cut the module into, with their ties and sizes.
std::vector<Timeline::Task> findPieces(Program &program, const Target &target, Policy policy);

/// Prints each piece that has a symbol called `name`, and the chain of ties that keeps it there.
Error explainTies(llvm::ArrayRef<Timeline::Task> pieces, llvm::StringRef name,
                  llvm::raw_ostream &stream);

/// Lists the largest pieces that have several functions, each with the symbols that tie the most.
llvm::json::Array describeTies(llvm::ArrayRef<Timeline::Task> pieces);

} // namespace kerf
