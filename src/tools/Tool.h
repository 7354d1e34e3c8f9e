// What the command lines have in common.

#pragma once

#include "jobs/Jobserver.h"
#include "process/Supervisor.h"
#include "support/Error.h"
#include "support/OutputFiles.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"

namespace kerf {

/// Has another program do a command's work, by replacing this process. It must not return.
using Fallback = std::function<void(const Journal::Failure &)>;

/// One run of a command: its name and arguments, and how it reports.
///
/// Flags are `llvm::cl` options, for their exact syntax, but local ones: a command declares them
/// after this has cleared LLVM's own.
class Tool {
public:
  /// `path` is how the program was invoked.
  Tool(std::string name, llvm::StringRef path, llvm::ArrayRef<const char *> arguments);

  llvm::StringRef invokedAs() const { return path; }
  /// For a command that does not call `parseFlags`.
  llvm::ArrayRef<const char *> rawArguments() const { return arguments; }

  /// Prints help or a usage error, and exits, if the arguments call for it.
  void parseFlags(llvm::StringRef overview);

  WarningHandler warnings() const;

  /// What the command writes. It is removed if the command fails, or if LLVM gives up.
  OutputFiles &output() { return files; }
  /// Call it before the work starts, and before any thread. From here on the command runs under a
  /// `Supervisor`. If it dies or LLVM gives up, `file` is blamed, or else `otherwise` does the
  /// work.
  void beginWork(llvm::StringRef file, Fallback otherwise = nullptr);
  /// Leaves the work to the fallback that `beginWork` was given.
  [[noreturn]] void fallBack(const Journal::Failure &failure);
  const Journal &journal() const { return log; }
  /// The build's, once the work has begun. May be null.
  Jobserver *jobserver() const { return server.get(); }
  /// Prints a note, once, if the build has a jobserver that cannot be reached. Only a command that
  /// would have taken tokens calls it.
  void noteUnreachableJobserver();
  /// `wanted`, or every core if that is 0; but only as many as the jobserver can spare now.
  unsigned claimThreads(unsigned wanted);
  /// As it was before the work began, with each variable as NAME=VALUE.
  llvm::ArrayRef<std::string> environment() const { return variables; }

  /// Reports `error`, if any, and exits.
  [[noreturn]] void finish(Error error);
  /// Prints `message` as it is, and exits with 1.
  [[noreturn]] void fail(const llvm::Twine &message);
  [[noreturn]] void exit(int status);

private:
  /// Returns only in the process that is to do the work.
  void continueSupervised();
  [[noreturn]] void endLike(const ChildEnded &end) const;
  [[noreturn]] static void giveUp(void *tool, const char *reason, bool);

  std::string name, path, input;
  llvm::ArrayRef<const char *> arguments;
  std::optional<llvm::cl::OptionCategory> category;
  OutputFiles files;
  Journal log;
  Fallback fallback;
  std::unique_ptr<Jobserver> server;
  /// Why the build's jobserver cannot be reached, until the user has been told.
  std::string serverProblem;
  std::vector<std::string> variables;
};

/// Spares a command the time that it takes to free a module.
template <class T> T &keepUntilExit(T value) {
  T *kept = new T(std::move(value));
  llvm::BuryPointer(kept);
  return *kept;
}

void printVersion(llvm::raw_ostream &stream);

Error runSplit(Tool &tool);
Error runCompile(Tool &tool);
Error runReport(Tool &tool);
Error runWhy(Tool &tool);
Error runVerify(Tool &tool);
Error runDoctor(Tool &tool);
Error runCache(Tool &tool);
Error runLld(Tool &tool);
Error runLlvmSplit(Tool &tool);
Error runSyclPostLink(Tool &tool);
/// llvm-spirv, opencl-aot or ocloc, by the name that it was invoked as.
Error runImageTool(Tool &tool);
/// `kerf worker BATCH`, which a launcher runs.
Error runBatch(Tool &tool);
/// Takes no `Tool`, as it needs LLVM's own options.
[[noreturn]] void runWorker();

} // namespace kerf
