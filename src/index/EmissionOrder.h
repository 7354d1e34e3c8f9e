// The order in which AMDGPU's back end compiles functions: callees first, as LLVM's `scc_iterator`
// finds them in its `CallGraph`.

#pragma once

#include "index/Index.h"
#include "index/Layout.h"

#include "llvm/ADT/DenseMap.h"

namespace kerf {

/// When the walk enters and leaves a function. Entering decides in which order a cycle is compiled,
/// and so which of its calls are counted. Leaving decides where the function's code goes.
struct Visit {
  uint32_t entered = 0, left = 0;
};

/// Holds only the functions that the walk enters. The others are dead, and are not emitted.
using Visits = llvm::DenseMap<SymbolId, Visit>;

/// Walks from those of `symbols` that can be reached from outside their module, in the order given.
Visits walkCallGraph(const Index &index, llvm::ArrayRef<SymbolId> symbols);
Visits walkCallGraph(const Index &index);

/// The names that LLVM's `Mangler` gives to unnamed symbols, or none if all of those are local. It
/// numbers them as it first meets them, so each piece of a split would start again from 1.
llvm::DenseMap<SymbolId, std::string> nameUnnamedSymbols(const Index &index);

/// Sets `PieceLayout::enteredFirst` where the back end would otherwise compile the functions of a
/// call cycle in another order than it does in the whole module.
void keepCycleOrder(Layout &layout, const Index &index);

} // namespace kerf
