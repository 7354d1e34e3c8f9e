#pragma once

#include "support/Record.h"

namespace kerf {

/// All that steers code generation, apart from the IR. Every cache key has all of it.
struct CodegenOptions {
  /// The module gives the triple.
  std::string triple;
  std::string cpu;
  /// The features are a list such as "+xnack,-sramecc".
  std::string features;
  unsigned level = 2;
  /// This level is for the pieces that are optimized first.
  unsigned optimizerLevel = 2;
  /// These are the options that `-mllvm` passes on.
  std::vector<std::string> llvmOptions;

  /// Returns whether the optimizer ends by making local every function but the kernels.
  bool internalizesFunctions() const;

  Record toRecord() const;
  static std::optional<CodegenOptions> fromRecord(llvm::ArrayRef<std::string> record);
};

/// Returns whether assembly may read a file, whose contents no key has.
inline bool includesFile(llvm::StringRef assembly) {
  return assembly.contains_insensitive(".incbin") || assembly.contains_insensitive(".include");
}

/// Returns whether an option of LLVM's prints about a compilation or cuts it short, which separate
/// pieces cannot imitate.
bool reportsOnCompilation(llvm::StringRef option);

} // namespace kerf
