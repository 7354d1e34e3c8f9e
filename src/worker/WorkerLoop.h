#pragma once

#include "support/Error.h"

namespace kerf {

/// Is the other end of a `WorkerProcess`: answers the tasks that arrive on `socket` until it
/// closes. The protocol is that of one build of kerf.
///
/// `exit` must end the process at once, with the status given. It is called if LLVM gives up, and
/// from another thread if the socket closes in the middle of a task.
Error serveTasks(int socket, void (*exit)(int status));

} // namespace kerf
