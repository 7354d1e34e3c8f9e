#pragma once

#include "compile/Options.h"
#include "compile/Services.h"
#include "driver/Jobs.h"
#include "process/Process.h"

namespace kerf {

/// Runs a job as it is, unless the command has failed meanwhile.
using JobStarter = llvm::function_ref<Expected<ProcessResult>(const Job &)>;

/// Does what a device job would, and gives its status and messages. The front end runs once, and
/// the optimizer and back end in cached buckets. After an `Error`, the job itself may still work.
Expected<ProcessResult> runDeviceJob(const Job &job, JobStarter start, CompileOptions options,
                                     Services &services);

} // namespace kerf
