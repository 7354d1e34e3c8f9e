// The library that kerf preloads into `clang -cc1`. It logs all that the compiler looks at, and can
// pause it. It is linked with nothing, so that it runs with whatever C library the compiler has.
// Being part of another's program, it has to keep its state in globals.

#pragma once

#include "pause/Protocol.h"

#include <cstddef>
#include <sys/stat.h>

namespace kerf::pause {

/// These describe the run at hand. A fork of a paused process has new ones.
extern Request request;
extern Path folder;

/// Opens a file of the run's folder.
int openInRun(const char *name, int flags);
/// Reads the request, and takes over the standard streams and the log.
bool beginRun();
void log(Event event, const char *name = "", const char *value = "");

/// Leaves a paused copy of this process behind, which listens at `socket`. Each of its forks
/// returns from here too, with true.
bool pauseAt(const char *socket);
/// Says that a file was read, so that pausing again would save something.
void noteProgress();
/// Says that the process holds something of this run's, and so cannot serve another.
void forbidPausing();

/// Returns the memory that the compiler takes for the file.
void *mapText(Padded file);
/// Returns how much of the text the compiler may have read. That is all of one that is not mapped.
uint64_t visibleBytes(Padded file);

} // namespace kerf::pause
