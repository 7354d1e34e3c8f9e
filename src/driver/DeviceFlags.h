// A device job is run in two halves: its front end once, and the rest for each piece.

#pragma once

#include "settings/Counters.h"
#include "steps/Job.h"
#include "toolchain/Toolchain.h"

namespace kerf {

enum class Model : uint8_t { None, Hip, Cuda, OpenMp };

/// Returns the model of programming that a job of clang's compiles, for the host or for a device.
Model modelOf(const Job &job);
/// Returns whether the job is the host's side of such a compile.
bool isForHost(const Job &job);

/// Returns why the job cannot be run in halves, or nothing.
Refusal findObstacle(const Job &job);

/// Returns the job with `action` in place of its own, and with another output.
Job withAction(const Job &job, llvm::ArrayRef<std::string> action, llvm::StringRef output);

/// Returns the second half. Its flags are part of every key, so they lack all that only the front
/// end reads. They end with the language under which a piece is compiled.
ClangJob afterFrontEnd(const Job &job);

llvm::StringRef sourceOf(const Job &job);
/// Returns the file of device code that a host job embeds, or an empty string.
llvm::StringRef embeddedFileOf(const Job &job);
std::string processorOf(const Job &job);
/// Returns the processor with its modes, as `--offload-arch` has it.
std::string architectureOf(const Job &job);
unsigned optimizationLevelOf(const Job &job);

} // namespace kerf
