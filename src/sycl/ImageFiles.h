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
    /// If this is not empty, it names a file that already holds the module, and no IR is written.
    llvm::StringRef existingCode;
    llvm::ArrayRef<llvm::Function *> entryPoints;
    ImageKind kind;
    llvm::function_ref<bool(llvm::StringRef target)> runsOn;
    llvm::function_ref<void(llvm::StringRef target, llvm::raw_ostream &)> printProperties;
  };

  /// Holds, for each table, the lines of the images with one number. The string is empty if the
  /// table leaves them out.
  using Rows = llvm::SmallVector<std::string, 1>;

  /// Writes an image's files and appends its lines to `rows`. It may be called from several
  /// threads.
  Error writeImage(size_t number, const Contents &contents, Rows &rows) const;
  Error writeTables(llvm::ArrayRef<Rows> images) const;

private:
  const Options &options;
  OutputFiles &output;
};

} // namespace kerf::sycl
