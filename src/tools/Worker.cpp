// kerf worker, which only kerf itself and its launchers run.

#include "process/RealTool.h"
#include "tools/Tool.h"
#include "worker/Batch.h"
#include "worker/WorkerLoop.h"

#include "llvm/Support/Process.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {

[[noreturn]] static void exitAtOnce(int status) { sys::Process::Exit(status, /*NoCleanup=*/true); }

void runWorker() {
  if (Error error = serveTasks(STDIN_FILENO, exitAtOnce)) {
    errs() << "kerf: error: " << toString(std::move(error)) << '\n';
    exitAtOnce(1);
  }
  exitAtOnce(0);
}

Error runBatch(Tool &tool) {
  tool.beginWork(tool.rawArguments().front());
  return serveBatch(tool.rawArguments().front(), {ownPath(), "worker"});
}

} // namespace kerf
