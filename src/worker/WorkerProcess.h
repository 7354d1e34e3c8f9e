#pragma once

#include "compile/Options.h"
#include "worker/Messages.h"

#include <sys/types.h>

namespace kerf {

/// A process that generates code, one unit at a time. LLVM's options are global to a process, and
/// an error in its back end ends one. It starts when first needed, so a warm link starts none.
///
/// Its standard input is a socket. It receives the options and answers with an empty record, or
/// with what is wrong with them; then it answers each request.
class WorkerProcess {
public:
  explicit WorkerProcess(const CompileOptions &options) : options(options) {}
  WorkerProcess(const WorkerProcess &) = delete;
  WorkerProcess &operator=(const WorkerProcess &) = delete;
  ~WorkerProcess() { stop(); }

  /// A crash is a result with an error, as any other failure of the back end or the assembler is.
  Expected<TaskResult> compile(const Record &request, const Assembler &assembler);

  bool isRunning() const { return process != 0; }
  /// Says how the process ended. The next unit starts another.
  std::string stop();

private:
  Error start();
  Expected<TaskResult> generate(const Record &request);

  const CompileOptions &options;
  pid_t process = 0;
  int socket = -1;
};

} // namespace kerf
