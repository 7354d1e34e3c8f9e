#include "worker/WorkerLoop.h"

#include "worker/Channel.h"
#include "worker/CodeGenerator.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <malloc.h>
#include <poll.h>
#include <thread>

using namespace llvm;

namespace kerf {
namespace {

struct Connection {
  int socket;
  void (*exit)(int status);
};

void giveUp(void *connection, const char *reason, bool) {
  auto [socket, exit] = *static_cast<Connection *>(connection);
  sendRecord(socket, TaskResult{.error = StringRef(reason).rtrim().str()}.toRecord());
  exit(1);
}

/// However kerf ended, the task in hand is of no more use, and may take minutes.
void exitWhenClosed(Connection connection) {
  pollfd socket{connection.socket, POLLRDHUP, 0};
  sys::RetryAfterSignal(-1, ::poll, &socket, 1, /*timeout=*/-1);
  connection.exit(0);
}

/// Each task ends by freeing everything, and glibc would return it all, for the next to fault in.
void keepFreedMemory() {
#ifdef __GLIBC__
  ::mallopt(M_TRIM_THRESHOLD, 256 << 20);
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

} // namespace

Error serveTasks(int socket, void (*exit)(int status)) {
  keepFreedMemory();
  auto options = CodegenOptions::fromRecord(receiveRecord(socket).value_or(Record()));
  if (!options)
    return makeError("'kerf worker' is only for kerf itself to run");
  Expected<std::unique_ptr<CodeGenerator>> generator = CodeGenerator::create(*options);
  if (!generator) {
    sendRecord(socket, {toString(generator.takeError())});
    return Error::success();
  }

  setBugReportMsg("LLVM's code generator crashed. If llc does not on this input, please report it "
                  "to kerf.\n");
  Connection connection{socket, exit};
  ScopedFatalErrorHandler handler(giveUp, &connection);
  std::thread(exitWhenClosed, connection).detach();
  for (Record answer; sendRecord(socket, answer);) {
    auto request = TaskRequest::fromRecord(receiveRecord(socket).value_or(Record()));
    if (!request)
      break;
    answer = (*generator)->compile(*request).toRecord();
  }
  return Error::success();
}

} // namespace kerf
