// Reads what /proc says of running processes.

#pragma once

#include <cstdint>
#include <string>
#include <sys/types.h>
#include <vector>

namespace kerf {

/// This process's children, including those that have ended and are not yet waited for.
std::vector<pid_t> childProcesses();

/// Returns an id that all the processes of one compiler's command share, and no other command has.
/// `inherited` is the id that a calling kerf has passed on, if any.
std::string identifyCommand(const std::string &inherited);

/// Returns the arguments of the compilers and the kerfs that have led to this process, outermost
/// first.
std::vector<std::vector<std::string>> findCallingCommands();

/// Returns the name that `ps` shows.
std::string nameOfProcess(pid_t process);
/// Returns whether a signal, such as that of Ctrl-Z, has stopped the process.
bool isStopped(pid_t process);
uint64_t residentBytes(pid_t process);

/// The CPU time of whichever thread of `process` has used the most.
double busiestThreadSeconds(pid_t process);

} // namespace kerf
