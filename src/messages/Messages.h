#pragma once

#include "steps/Job.h"
#include "steps/Step.h"
#include "support/Scratch.h"
#include "toolchain/BackEndMessage.h"

namespace kerf {

/// Puts the pieces' messages in the order of a compile of `module`, in which a bucket's functions
/// need not be neighbours.
void putInOrder(std::vector<BackEndMessage> &messages, llvm::StringRef module,
                unsigned llvmVersion);

/// Adds to what the front end has `printed` the first line of each of the pieces' messages, as the
/// job would have printed it. `module` is the front end's. If a message would be an error, or kerf
/// cannot tell where it points, the error is `Declined`.
Error addBackEndMessages(std::string &printed, std::vector<BackEndMessage> messages,
                         llvm::StringRef module, const Job &job, const StepContext &context,
                         const Scratch &scratch);

} // namespace kerf
