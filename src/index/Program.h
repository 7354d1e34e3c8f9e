// All that planning and the pipeline ask of a reader: an index of the input, and its pieces.

#pragma once

#include "index/Layout.h"
#include "index/Parameters.h"
#include "kerf/Options.h"
#include "support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace kerf {

struct ExtractOptions {
  DebugInfo debugInfo = DebugInfo::Used;
  bool asText = false;
  /// The pieces are cache keys, so they leave out what depends on the rest of the program without
  /// bearing on their code: the file's name, the names of types, and the numbers in local names.
  /// This option and the next are only for a module of text.
  bool forKeys = false;
  /// The pieces' objects will be merged, so their debug info leaves out what an edit elsewhere
  /// would change. Placeholders stand for the source files' checksums. A type that several
  /// functions use is only declared, except in the piece that `describesConstants` or
  /// `hasAllDebugInfo`.
  bool forMerging = false;
};

/// Maps what a piece has numbered afresh to what the program has.
struct Renaming {
  llvm::StringMap<std::string> programNames;
  /// These are the source files' MD5 checksums, as bytes, by the numbers of their placeholders.
  std::vector<std::string> checksums;

  /// Returns the placeholder for a checksum, or nothing if `digits` are not the 32 of an MD5.
  std::optional<std::string> hideChecksum(llvm::StringRef digits);
  /// Puts the checksums back into a line table.
  void restoreChecksums(llvm::MutableArrayRef<char> lineTable) const;
  llvm::StringRef programName(llvm::StringRef name) const;
  /// Returns the reverse of `programNames`.
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> ownNames() const;
  /// Translates the names that a message of LLVM's has in quotes.
  std::string withProgramNames(llvm::StringRef message) const;
};

/// It is called from several threads at once. `module` lasts until the call returns.
using PieceVisitor = llvm::function_ref<Error(size_t piece, llvm::StringRef module, Renaming)>;

/// A module that has been read: as text, or by kerf's own LLVM.
class Program {
public:
  virtual ~Program() = default;

  /// Messages call the input by this name.
  virtual llvm::StringRef name() const = 0;
  /// Returns the whole module, in the form in which it is held.
  virtual llvm::StringRef bytes() const = 0;
  virtual const Index &index() const = 0;
  /// Compares the calls that the `live` functions make, and returns the result by callee. Only a
  /// module of text, which is what gets compiled, does.
  virtual llvm::DenseMap<SymbolId, Parameters> findParameters(const std::vector<bool> & /*live*/) {
    return llvm::DenseMap<SymbolId, Parameters>();
  }

  /// Builds every piece of `layout`, in parallel, and stops at the first error. Once pieces have
  /// been built with less than all the debug info, later ones must have the same options.
  virtual Error extract(const Layout &layout, const ExtractOptions &options,
                        PieceVisitor visit) = 0;
};

} // namespace kerf
