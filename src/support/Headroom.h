#pragma once

#include <cstdint>

namespace kerf {

/// Returns how many of the `wanted` threads fit under this process's limits on descriptors,
/// processes and memory, and at least 1. Each thread is given room for `bytesEach` of data, and for
/// one worker.
unsigned threadsThatFit(unsigned wanted, uint64_t bytesEach = 0);

} // namespace kerf
