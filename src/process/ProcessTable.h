// Reads what /proc says of running processes.

#pragma once

#include <cstdint>
#include <string>
#include <sys/types.h>
#include <vector>

namespace kerf {

/// This process's children, including those that have ended and are not yet waited for.
std::vector<pid_t> childProcesses();

/// A kerf that runs a compiler sets this to the command's id, for the kerfs that the compiler
/// starts.
constexpr char commandVariable[] = "KERF_COMMAND";

/// Returns an id that all the processes of one compiler's command share, and no other command has.
std::string identifyCommand();

uint64_t residentBytes(pid_t process);

/// The CPU time of whichever thread of `process` has used the most.
double busiestThreadSeconds(pid_t process);

} // namespace kerf
