// kerf worker, which only kerf itself and its launchers run.

#include "compile/TaskSteps.h"
#include "steps/Batch.h"
#include "tools/Tool.h"
#include "worker/CodeGenerator.h"

#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"

#include <csignal>

using namespace llvm;

namespace kerf {

void runWorker(StringRef folder) {
  setBugReportMsg("LLVM's code generator crashed. If llc does not on this input, please report it "
                  "to kerf.\n");
  // A file that passes `ulimit -f` is then an error to report, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  Expected<std::string> messages = serveOwnToolchain(folder);
  int status = messages ? 0 : 1;
  errs() << (messages ? *messages : toString(messages.takeError()) + "\n");
  sys::Process::Exit(status, /*NoCleanup=*/true);
}

Error runBatch(Tool &tool) {
  tool.beginWork(tool.rawArguments().front());
  return serveBatch(tool.rawArguments().front(), prepareForErrands);
}

} // namespace kerf
