#pragma once

#include "driver/Jobs.h"
#include "toolchain/ClangJob.h"

namespace kerf {

/// Adds the pieces' messages to those that the front end has `printed`, as the job would have
/// printed them all. If kerf cannot tell how that is, the error is `Declined`.
Error addBackEndMessages(std::string &printed, llvm::ArrayRef<BackEndMessage> messages,
                         const Job &job, llvm::StringRef preprocessed);

} // namespace kerf
