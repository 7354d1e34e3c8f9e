// Splits an LLVM module, in time proportional to what is read and written.
//
//   llvm::Error error = kerf::splitIntoParts(module, 16, [&](const kerf::Part &part) {
//     llvm::LLVMContext context;
//     auto piece = part.load(context);
//     return piece ? generateCode(**piece, part.index) : piece.takeError();
//   });
//
// The input is verified, and never changed. Calls are independent and may run at the same time.

#pragma once

#include "kerf/Options.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace kerf {

/// One part. What it refers to lives until the callback returns.
struct Part {
  /// From 0 to `count - 1`.
  unsigned index = 0;
  unsigned count = 0;
  /// What the categorizer returned for this part's roots. Empty for linkable parts.
  llvm::StringRef category;
  llvm::MemoryBufferRef bitcode;

  /// Parses the part. The module does not depend on `bitcode` or on the input.
  llvm::Expected<std::unique_ptr<llvm::Module>> load(llvm::LLVMContext &context) const;
};

/// Called once for each part, in any order, from up to `SplitOptions::threads` threads at once.
/// An error stops the split, and is returned from it.
using PartCallback = llvm::function_ref<llvm::Error(const Part &)>;

/// Names the image that a function is a root of, or returns `std::nullopt` if it is no root.
/// Called on the calling thread, in module order, with kerf's own copy of each defined function.
using Categorizer = llvm::function_ref<std::optional<std::string>(const llvm::Function &)>;

/// Makes at most `parts` parts, none empty, that link back into the same program.
/// A buffer holds bitcode or text.
llvm::Error splitIntoParts(llvm::MemoryBufferRef input, unsigned parts, PartCallback callback,
                           const SplitOptions &options = {});
llvm::Error splitIntoParts(const llvm::Module &input, unsigned parts, PartCallback callback,
                           const SplitOptions &options = {});

/// Makes one self-contained image for each category, numbered by first appearance.
llvm::Error splitByCategory(llvm::MemoryBufferRef input, Categorizer categorize,
                            PartCallback callback, const SplitOptions &options = {});
llvm::Error splitByCategory(const llvm::Module &input, Categorizer categorize,
                            PartCallback callback, const SplitOptions &options = {});

} // namespace kerf
