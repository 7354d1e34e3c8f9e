#pragma once

#include "compile/Options.h"
#include "compile/Services.h"
#include "link/LinkInputs.h"
#include "process/Process.h"

namespace kerf {

/// An input is damaged or invalid. This ends the link, since lld cannot be trusted with it.
struct DamagedInput : llvm::ErrorInfo<DamagedInput, llvm::StringError> {
  explicit DamagedInput(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}

  inline static char ID;
};

/// Runs `lld`, which must have `--trace`, and verifies the bitcode that it takes on the cores that
/// it leaves idle. lld trusts what it reads, so on a damaged file it may crash, hang or exhaust
/// memory, and it would not say on which. The cache remembers the files that are sound.
///
/// Fails with `DamagedInput`, `LimitError`, or `NotServed` if lld takes a member with an obstacle.
Expected<ProcessResult> runOnCheckedInputs(llvm::ArrayRef<std::string> lld,
                                           const LinkInputs &inputs, const CompileOptions &options,
                                           Services &services);

/// Whether `lld` can read and verify the inputs in bounded time and memory. When kerf could not,
/// this tells a damaged input from a valid one that is past kerf's limits.
bool lldCanRead(std::vector<std::string> lld, const LinkCommand &command, const LinkInputs &inputs);

} // namespace kerf
