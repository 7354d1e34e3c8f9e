// The sums of all commands that have used one cache, which `kerf stats` shows.

#pragma once

#include "settings/Counters.h"
#include "settings/Settings.h"

namespace kerf {

/// Besides the ids of the counters, the totals have these. The first is in seconds since 1970.
constexpr char sinceId[] = "since", cpuId[] = "cpu_milliseconds", savedId[] = "saved_milliseconds";

/// Does nothing if the cache is off or cannot be written, since a store has said so. This works
/// before static constructors have run.
void addToTotals(const Settings &settings, const Counters &counts);
inline void addToTotals(const Settings &settings, Counter counter) {
  addToTotals(settings, {{rowOf(counter).id.str(), 1}});
}

/// The cache must be on for these two.
Expected<Counters> readTotals(const Settings &settings);
Error zeroTotals(const Settings &settings);

} // namespace kerf
