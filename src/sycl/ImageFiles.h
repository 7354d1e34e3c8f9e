#pragma once

#include "support/OutputFiles.h"
#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Writes the files of each image, and the tables that list them.
class ImageFiles {
public:
  ImageFiles(const Options &options, OutputFiles &output) : options(options), output(output) {}

  struct Contents {
    const llvm::Module &module;
    /// If not empty, a file that already has the module.
    llvm::StringRef existingCode;
    llvm::ArrayRef<llvm::Function *> entryPoints;
    ImageKind kind;
    llvm::function_ref<bool(llvm::StringRef target)> runsOn;
    llvm::function_ref<void(llvm::StringRef target, llvm::raw_ostream &)> printProperties;
  };

  /// The lines of one number in each table; empty where it is left out.
  using Rows = llvm::SmallVector<std::string, 1>;

  /// Adds to `rows`. Safe to call from several threads.
  Error writeImage(size_t number, const Contents &contents, Rows &rows) const;
  Error writeTables(llvm::ArrayRef<Rows> images) const;

private:
  const Options &options;
  OutputFiles &output;
};

} // namespace kerf::sycl
