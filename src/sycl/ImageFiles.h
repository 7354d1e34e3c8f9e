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
    llvm::function_ref<bool(llvm::StringRef target)> runsOn;
    llvm::function_ref<void(llvm::StringRef target, llvm::raw_ostream &)> printProperties;
  };

  /// An image's line in each table; empty where it is left out.
  using Rows = llvm::SmallVector<std::string, 1>;

  /// Safe to call from several threads.
  Expected<Rows> writeImage(size_t number, const Contents &contents) const;
  Error writeTables(llvm::ArrayRef<Rows> images) const;

private:
  std::string pathOf(size_t number, llvm::StringRef extension, llvm::StringRef target = "") const;

  const Options &options;
  OutputFiles &output;
};

} // namespace kerf::sycl
