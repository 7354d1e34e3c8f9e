// The other end of a `WorkerProcess`, or of a launcher. Not for users: the protocols are those of
// one build.

#include "process/RealTool.h"
#include "tools/Tool.h"
#include "worker/Batch.h"
#include "worker/Channel.h"
#include "worker/CodeGenerator.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"

#include <malloc.h>
#include <poll.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace kerf {

[[noreturn]] static void giveUp(void *, const char *reason, bool) {
  sendRecord(STDIN_FILENO, TaskResult{.error = StringRef(reason).rtrim().str()}.toRecord());
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

/// However kerf ended, the unit in hand is of no more use, and may take minutes.
static void exitWhenSocketCloses() {
  pollfd socket{STDIN_FILENO, POLLRDHUP, 0};
  sys::RetryAfterSignal(-1, ::poll, &socket, 1, /*timeout=*/-1);
  sys::Process::Exit(0, /*NoCleanup=*/true);
}

/// Each unit ends by freeing everything, and glibc would return it all, for the next to fault in.
static void keepFreedMemory() {
#ifdef __GLIBC__
  ::mallopt(M_TRIM_THRESHOLD, 256 << 20);
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

void runWorker() {
  keepFreedMemory();
  auto options = CodegenOptions::fromRecord(receiveRecord(STDIN_FILENO).value_or(Record()));
  if (!options) {
    errs() << "kerf: error: 'kerf worker' is only for kerf itself to run\n";
    sys::Process::Exit(1, /*NoCleanup=*/true);
  }
  Expected<std::unique_ptr<CodeGenerator>> generator = CodeGenerator::create(*options);
  if (!generator) {
    sendRecord(STDIN_FILENO, {toString(generator.takeError())});
    sys::Process::Exit(1, /*NoCleanup=*/true);
  }
  setBugReportMsg("LLVM's code generator crashed. If llc does not on this input, please report it "
                  "to kerf.\n");
  install_fatal_error_handler(giveUp);
  std::thread(exitWhenSocketCloses).detach();

  for (Record answer; sendRecord(STDIN_FILENO, answer);) {
    auto request = TaskRequest::fromRecord(receiveRecord(STDIN_FILENO).value_or(Record()));
    if (!request)
      break;
    answer = (*generator)->compile(*request).toRecord();
  }
  sys::Process::Exit(0, /*NoCleanup=*/true);
}

Error runBatch(Tool &tool) {
  tool.beginWork(tool.rawArguments().front());
  return serveBatch(tool.rawArguments().front(), {ownPath(), "worker"});
}

} // namespace kerf
