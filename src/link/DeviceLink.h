#pragma once

#include "compile/Options.h"
#include "compile/Services.h"
#include "link/LinkInputs.h"
#include "link/RealLld.h"

namespace kerf {

/// The link must go to lld as it is.
struct NotServed : llvm::ErrorInfo<NotServed> {
  explicit NotServed(const llvm::Twine &reason) : reason(reason.str()) {}

  void log(llvm::raw_ostream &stream) const override { stream << reason; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  inline static char ID;
  std::string reason;
};

struct LinkOutcome {
  /// The status is lld's. Unless it is 0 there is no output, only messages.
  int status = 0;
  ToolResult result;
  /// These are the paths and contents of further files to write.
  std::vector<std::pair<std::string, std::string>> sideFiles;
};

struct DeviceLinkOptions {
  /// These words start the real lld as an ELF linker.
  std::vector<std::string> lld;
  /// The link decides `codegen` and `toolchain` itself, and may have to optimize the whole module.
  CompileOptions compile;
};

/// Links AMDGPU bitcode as lld would, but in cached buckets. Writes no file of the
/// user's, but lld may write those that options name. After an error, lld alone
/// may still be able to do the link.
Expected<LinkOutcome> linkDeviceCode(const LinkCommand &command, const LinkInputs &inputs,
                                     DeviceLinkOptions options, Services &services);

} // namespace kerf
