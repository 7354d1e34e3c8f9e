#pragma once

#include "link/LinkCommand.h"
#include "steps/Step.h"
#include "support/Scratch.h"

namespace kerf {

/// A kernel is worse than the plain command's. This is the command's own failure, and no reason to
/// run it unchanged.
struct CheckFailed : llvm::ErrorInfo<CheckFailed, llvm::StringError> {
  CheckFailed(Entry printed, std::vector<std::string> outputs)
      : ErrorInfo(printed.err, llvm::inconvertibleErrorCode()), printed(std::move(printed)),
        outputs(std::move(outputs)) {}

  inline static char ID;
  /// This has the command's messages, and then the check's.
  Entry printed;
  /// These were not written, but an earlier command may have left them.
  std::vector<std::string> outputs;
};

/// Returns a line of the check's messages.
std::string checkLine(llvm::StringRef subject, const llvm::Twine &text);

/// Has `graph` also run the driver's own jobs, and compare the kernels in the two results. `plan`
/// is the graph after its outputs were staged, and before any other rewrite. No other thread may be
/// using the environment.
void checkAgainstPlan(StepGraph &graph, const StepGraph &plan, const Scratch &scratch,
                      llvm::StringRef subject);

/// Does the same for a graph whose value is the output of a device link. `realLink` is the command
/// line with which lld does that alone.
void checkAgainstLld(StepGraph &graph, const LinkCommand &command,
                     llvm::ArrayRef<std::string> realLink);

} // namespace kerf
