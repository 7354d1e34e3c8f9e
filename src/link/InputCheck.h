#pragma once

#include "link/LinkInputs.h"
#include "support/Process.h"

namespace kerf {

/// Runs `lld`, and verifies the link's bitcode on the cores that it leaves idle. lld trusts what it
/// reads, so on a damaged file it may crash, hang or exhaust memory, and it would not say on which.
/// `cache` remembers the files that are sound.
Expected<ProcessResult> runOnCheckedInputs(llvm::ArrayRef<std::string> lld,
                                           const LinkInputs &inputs, const CompileOptions &options,
                                           Cache &cache);

} // namespace kerf
