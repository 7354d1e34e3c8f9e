// Declares what the command lines have in common.

#pragma once

#include "process/Supervisor.h"
#include "settings/Counters.h"
#include "settings/Settings.h"
#include "steps/Jobserver.h"
#include "support/Error.h"
#include "support/OutputFiles.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"

#include <sys/resource.h>
#include <unistd.h>

namespace kerf {

/// Has another program do a command's work, by replacing this process. It must not return.
using Fallback = std::function<void(const Refusal &)>;

/// A tool is one run of a command. It holds the name and arguments, and reports errors.
///
/// Flags are `llvm::cl` options, so that the drop-ins accept the syntax of the tools they replace.
/// A command declares them as local variables, after the constructor has cleared LLVM's own.
class Tool {
public:
  /// `path` is how the program was invoked.
  Tool(std::string name, llvm::StringRef path, llvm::ArrayRef<const char *> arguments);

  Settings settings = Settings::read();

  llvm::StringRef invokedAs() const { return path; }
  /// Returns the unparsed arguments, for a command that does not call `parseFlags`.
  llvm::ArrayRef<const char *> rawArguments() const { return arguments; }

  /// Prints help or a usage error, and exits, if the arguments call for it.
  void parseFlags(llvm::StringRef overview);
  /// Does the same, but returns a usage error. LLVM prints some of those itself all the same.
  Error tryParseFlags(llvm::StringRef overview);

  WarningHandler warnings() const;

  /// Returns the files that the command writes. They are removed if the command fails, or if LLVM
  /// gives up.
  OutputFiles &output() { return files; }
  /// Puts the rest of the command under the supervisor. Call it before any thread starts. If the
  /// command dies or LLVM gives up, `otherwise` does the work; without it, an error blames `file`.
  void beginWork(llvm::StringRef file, Fallback otherwise = nullptr);
  /// Leaves the work to the fallback that `beginWork` was given.
  [[noreturn]] void fallBack(const Refusal &refusal);
  /// Gives back the user's temporary folder and limit on core files, for a program that is to take
  /// this process's place. What it leaves after a crash is for the user to keep.
  void restoreSurroundings() const;
  const Journal &journal() const { return log; }
  /// Returns the build's jobserver. Without one, a command that has no number of jobs of its own
  /// gets the slots that this user's kerfs share, and any other gets null. The first call must come
  /// after `beginWork`, and before any thread starts.
  JobSlots *slots();
  /// Prints a note, once, if the build has a jobserver that cannot be reached. Only a command that
  /// would have taken tokens calls it.
  void noteUnreachableJobserver();
  /// Returns why the machine's slots could not be had, or nothing.
  llvm::StringRef whyMachineIsNotShared() const { return machineProblem; }
  /// Returns how many threads may run, and takes their tokens. That is `wanted`, or one for each
  /// core if `wanted` is 0, but no more than the jobserver can spare now.
  unsigned claimThreads(unsigned wanted);
  /// Returns the environment from before the supervisor changed TMPDIR, with each variable as
  /// NAME=VALUE.
  llvm::ArrayRef<std::string> environment() const { return variables; }

  /// Reports `error`, if any, and exits.
  [[noreturn]] void finish(Error error);
  /// Prints `message` as it is, and exits with 1.
  [[noreturn]] void fail(const llvm::Twine &message);
  [[noreturn]] void exit(int status);

private:
  bool parseFlags(llvm::StringRef overview, llvm::raw_ostream *errors);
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
  /// This is set once the machine's slots were asked for.
  std::optional<std::unique_ptr<JobSlots>> machine;
  /// This says why the build's jobserver cannot be reached. It is cleared once the user is told.
  std::string serverProblem;
  std::string machineProblem;
  std::vector<std::string> variables;
  /// This is set once the work has begun.
  std::optional<rlimit> coreLimit;
};

/// Leaks `value`, to spare a command the time that it takes to free a module.
template <class T> T &keepUntilExit(T value) {
  T *kept = new T(std::move(value));
  llvm::BuryPointer(kept);
  return *kept;
}

void printVersion(llvm::raw_ostream &stream);

/// Serves `kerf COMPILER ARGUMENT...`.
Error runCompiler(Tool &tool);
Error runSplit(Tool &tool);
Error runCompile(Tool &tool);
Error runReport(Tool &tool);
Error runWhy(Tool &tool);
Error runVerify(Tool &tool);
Error runDoctor(Tool &tool);
Error runCache(Tool &tool);
Error runStop(Tool &tool);
Error runStats(Tool &tool);
Error runConfig(Tool &tool);
Error runCmake(Tool &tool);
Error runLld(Tool &tool);
Error runLlvmSplit(Tool &tool);
Error runSyclPostLink(Tool &tool);
/// Acts as llvm-spirv, opencl-aot or ocloc, by the name that kerf was invoked as.
Error runImageTool(Tool &tool);
/// Serves `kerf worker BATCH`, which a launcher runs.
Error runBatch(Tool &tool);
/// Serves `kerf worker --piece FOLDER`. It takes no `Tool`, which would clear LLVM's options.
[[noreturn]] void runWorker(llvm::StringRef folder);

} // namespace kerf
