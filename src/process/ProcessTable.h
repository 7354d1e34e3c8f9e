// Reads what /proc says of running processes.

#pragma once

#include <cstdint>
#include <sys/types.h>
#include <vector>

namespace kerf {

/// This process's children, including those that have ended and are not yet waited for.
std::vector<pid_t> childProcesses();

uint64_t residentBytes(pid_t process);

/// The CPU time of whichever thread of `process` has used the most.
double busiestThreadSeconds(pid_t process);

} // namespace kerf
