// This interface splits an LLVM module, in time proportional to what is read and written.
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

/// One part or image of a split. Its category and bitcode are valid until the callback returns.
struct Part {
  /// Parts are numbered from 0 to `count - 1`.
  unsigned index = 0;
  unsigned count = 0;
  /// For an image, this is the name that the categorizer gave its roots. Linkable parts have none.
  llvm::StringRef category;
  llvm::MemoryBufferRef bitcode;

  /// Parses the part. The module does not depend on `bitcode` or on the input.
  llvm::Expected<std::unique_ptr<llvm::Module>> load(llvm::LLVMContext &context) const;
};

/// The callback is called once for each part, in any order, from up to `SplitOptions::threads`
/// threads at once. If it returns an error, the split stops and returns that error.
using PartCallback = llvm::function_ref<llvm::Error(const Part &)>;

/// A categorizer names the image that a function is a root of, or returns `std::nullopt` if the
/// function is not a root. It is called on the calling thread, in module order, with kerf's own
/// copy of each defined function.
using Categorizer = llvm::function_ref<std::optional<std::string>(const llvm::Function &)>;

/// Makes at most `parts` parts, none empty, that link back into the same program. The buffer may
/// hold bitcode or text.
llvm::Error splitIntoParts(llvm::MemoryBufferRef input, unsigned parts, PartCallback callback,
                           const SplitOptions &options = {});
llvm::Error splitIntoParts(const llvm::Module &input, unsigned parts, PartCallback callback,
                           const SplitOptions &options = {});

/// Makes one self-contained image for each category. Images are numbered in the order in which
/// their categories first appear.
llvm::Error splitByCategory(llvm::MemoryBufferRef input, Categorizer categorize,
                            PartCallback callback, const SplitOptions &options = {});
llvm::Error splitByCategory(const llvm::Module &input, Categorizer categorize,
                            PartCallback callback, const SplitOptions &options = {});

} // namespace kerf
