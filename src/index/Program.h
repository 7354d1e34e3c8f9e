// All that planning and the pipeline ask of an engine: an index of the input, and its pieces.

#pragma once

#include "index/Layout.h"
#include "kerf/Options.h"
#include "support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace kerf {

struct ExtractOptions {
  DebugInfo debugInfo = DebugInfo::Used;
  bool asText = false;
  /// The pieces are cache keys, so they leave out what depends on the rest of the program without
  /// bearing on their code: the file's name, the names of types, and the numbers in local names.
  bool forKeys = false;
};

/// Maps the names that a piece has numbered afresh to those that the layout gave them.
struct Renaming {
  llvm::StringMap<std::string> programNames;

  llvm::StringRef programName(llvm::StringRef name) const;
  /// Translates the names that a message of LLVM's has in quotes.
  std::string withProgramNames(llvm::StringRef message) const;
};

/// It is called from several threads at once. `module` lasts until the call returns.
using PieceVisitor = llvm::function_ref<Error(size_t piece, llvm::StringRef module, Renaming)>;

/// A module that an engine has read.
class Program {
public:
  virtual ~Program() = default;

  /// Messages call the input by this name.
  virtual llvm::StringRef name() const = 0;
  /// Returns the whole module, in the form in which the engine holds it.
  virtual llvm::StringRef bytes() const = 0;
  virtual const Index &index() const = 0;

  /// Builds every piece of `layout`, in parallel, and stops at the first error. Once pieces have
  /// been built with less than all the debug info, the rest of it is gone for later ones too.
  virtual Error extract(const Layout &layout, const ExtractOptions &options,
                        PieceVisitor visit) = 0;
};

} // namespace kerf
