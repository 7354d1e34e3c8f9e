#pragma once

#include "index/Index.h"
#include "text/TextModule.h"

namespace kerf {

struct TextIndexOptions {
  /// The module comes straight from a front end.
  bool isUnoptimized = false;
  /// The optimizer will make its functions local.
  bool internalizes = false;
  /// A linker has made the module of several.
  bool isLinked = false;
};

/// Describes a module's text as `ir/Indexer.cpp` describes IR. Fails on a cycle of aliases.
Expected<Index> indexText(const TextModule &module, TextIndexOptions options = {});

/// Returns the text of each entry of a list such as `llvm.used`.
std::vector<llvm::StringRef> entriesOf(const TextGlobal &list);

} // namespace kerf
