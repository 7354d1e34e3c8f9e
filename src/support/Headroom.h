#pragma once

#include <cstdint>

namespace kerf {

/// `wanted`, or as many workers as fit under this process's limits on descriptors, processes and
/// address space; at least 1. A worker is a thread, with `bytesEach` of data and a child process.
unsigned workersThatFit(unsigned wanted, uint64_t bytesEach = 0);

} // namespace kerf
