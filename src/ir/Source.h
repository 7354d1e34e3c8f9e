#pragma once

#include "support/Error.h"
#include "support/Journal.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace kerf {

/// A module as bitcode, which any number of threads can open lazily, each in its own context.
/// Every kind of input is brought to this form.
class Source {
public:
  /// Gives the data layout of a triple, or nothing if it is unknown.
  using DataLayoutOf = llvm::function_ref<std::optional<std::string>(llvm::StringRef triple)>;

  /// Reads bitcode or text from `buffer`, which must outlive the result. Text that states no data
  /// layout gets one from `defaultLayout`.
  static Expected<Source> fromBuffer(llvm::MemoryBufferRef buffer, const WarningHandler &warnings,
                                     DataLayoutOf defaultLayout = nullptr,
                                     const Journal &journal = {});
  static Expected<Source> fromModule(const llvm::Module &module, const WarningHandler &warnings);

  /// Reads everything but the functions' bodies.
  Expected<std::unique_ptr<llvm::Module>> open(llvm::LLVMContext &context) const;

  /// Reads the whole module on one thread, verifies it, lets `edit` change it, and writes it anew.
  Expected<Source> rewrite(const WarningHandler &warnings,
                           llvm::function_ref<Error(llvm::Module &)> edit = nullptr) const;

  llvm::StringRef name() const { return displayName; }
  llvm::StringRef bytes() const { return bitcode; }
  /// Returns what wrote the input, such as "LLVM21.1.8", or an empty string if the input was not
  /// bitcode.
  llvm::StringRef producer() const { return producedBy; }
  bool isVerified() const { return owned != nullptr; }
  /// Whoever reads the bytes reports that to this journal. It is inactive if the bytes are known to
  /// be sound.
  const Journal &journal() const { return readers; }
  /// Puts the name of the input before an error of LLVM's bitcode reader.
  Error readError(Error error) const;

private:
  Source(llvm::StringRef name, llvm::StringRef bitcode) : displayName(name), bitcode(bitcode) {}
  static Source serialize(const llvm::Module &module, llvm::StringRef name);

  std::string displayName, producedBy;
  llvm::StringRef bitcode;
  Journal readers;
  std::unique_ptr<llvm::MemoryBuffer> owned;
};

/// Returns the major version in a producer such as "LLVM21.1.8", or nothing for a vendor's string.
std::optional<unsigned> llvmVersionOf(llvm::StringRef producer);

/// Reads a file, or standard input for "-". Refuses more than `maxInputBytes`.
Expected<std::unique_ptr<llvm::MemoryBuffer>> readInput(llvm::StringRef path);

void writeBitcode(const llvm::Module &module, llvm::SmallVectorImpl<char> &buffer);
void writeModule(const llvm::Module &module, bool asText, llvm::raw_ostream &stream);

} // namespace kerf
