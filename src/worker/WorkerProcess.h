#pragma once

#include "target/BackEnd.h"
#include "toolchain/Toolchain.h"

#include <sys/types.h>

namespace kerf {

/// The code generator does not know one of `CodegenOptions::llvmOptions`.
struct UnknownOptionError : llvm::ErrorInfo<UnknownOptionError, llvm::StringError> {
  explicit UnknownOptionError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}

  inline static char ID;
};

/// All that it takes to start workers.
struct WorkerSetup {
  /// These words start a process that calls `serveTasks`; or, with a path after them, `serveBatch`.
  std::vector<std::string> command;
  CodegenOptions codegen;
  const BackEnd &backEnd;
  /// This is false if another program will report the back end's errors, lest they be seen twice.
  bool quotesErrors = true;
  /// With a toolchain, its programs do the tasks, and no worker of kerf's own is started.
  std::optional<Toolchain> toolchain;

  /// Returns all that a result depends on, besides the request, the options and kerf itself.
  Key toolsKey() const { return toolchain ? toolchain->key() : backEnd.assemblerKey(); }
};

/// A worker generates code, one task at a time. It is a process because LLVM's options are global
/// to one, and an error in the back end ends one. It starts when it is first needed, so a warm link
/// starts none.
///
/// Its standard input is a socket. It receives the options and answers with an empty record, or
/// with what is wrong with them. Then it answers each request.
class WorkerProcess {
public:
  explicit WorkerProcess(const WorkerSetup &setup) : setup(setup) {}
  WorkerProcess(const WorkerProcess &) = delete;
  WorkerProcess &operator=(const WorkerProcess &) = delete;
  ~WorkerProcess() { stop(); }

  /// A crash gives a result with an error, as any other failure of the back end does.
  Expected<TaskResult> run(const Record &request);

  /// Returns whether the last task ended the process.
  bool hasDied() const { return !setup.toolchain && !process; }
  /// Returns how the process ended. The next task starts another.
  std::string stop();

private:
  Error start();
  Expected<TaskResult> ask(const Record &request);
  TaskResult runToolchain(const Record &record) const;
  TaskResult withoutQuote(TaskResult result) const;

  const WorkerSetup &setup;
  pid_t process = 0;
  int socket = -1;
};

} // namespace kerf
