// What /proc says of running processes.

#pragma once

#include <cstdint>
#include <sys/types.h>
#include <vector>

namespace kerf {

/// Of this process, whether they still run or not.
std::vector<pid_t> childProcesses();

uint64_t residentBytes(pid_t process);

/// The CPU time of the thread that has used most.
double busiestThreadSeconds(pid_t process);

} // namespace kerf
