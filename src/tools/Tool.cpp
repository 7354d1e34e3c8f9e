#include "tools/Tool.h"

#include "steps/MachineSlots.h"
#include "support/Environment.h"
#include "support/Threads.h"
#include "support/Version.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace kerf {

void printVersion(raw_ostream &stream) {
  stream << "kerf " << version() << " (LLVM version " LLVM_VERSION_STRING ")\n";
}

Tool::Tool(std::string name, StringRef path, ArrayRef<const char *> arguments)
    : name(std::move(name)), path(path), arguments(arguments) {
  cl::ResetCommandLineParser();
  // cl::getRegisteredOptions registers LLVM's common options again, such as --help. Its --stats
  // would clash with kerf's flag of that name.
  if (cl::Option *statistics = cl::getRegisteredOptions().lookup("stats"))
    statistics->removeArgument();
  category.emplace("Options of this command");
  cl::SetVersionPrinter(printVersion);
  install_fatal_error_handler(giveUp, this);
}

void Tool::parseFlags(StringRef overview) { parseFlags(overview, /*errors=*/nullptr); }

Error Tool::tryParseFlags(StringRef overview) {
  std::string problem;
  raw_string_ostream stream(problem);
  return parseFlags(overview, &stream) ? Error::success() : makeError(StringRef(problem).rtrim());
}

bool Tool::parseFlags(StringRef overview, raw_ostream *errors) {
  // --help lists flags by category, and cl::ResetCommandLineParser removed the default category.
  for (auto &entry : cl::getRegisteredOptions())
    if (is_contained(entry.second->Categories, &cl::getGeneralCategory()))
      entry.second->addCategory(*category);
  SmallVector<const char *> words = {name.c_str()};
  append_range(words, arguments);
  return cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(), overview,
                                     errors);
}

void Tool::beginWork(StringRef file, Fallback otherwise) {
  fallback = std::move(otherwise);
  input = file == "-" ? "<stdin>" : file;
  variables = allVariables();
  ::getrlimit(RLIMIT_CORE, &coreLimit.emplace());
  if (Error error = Jobserver::connect(variable("MAKEFLAGS")).moveInto(server))
    serverProblem = toString(std::move(error));
  if (!settings.isSupervised)
    sys::PrintStackTraceOnErrorSignal(path);
  else
    continueSupervised();
  log.setInput(input);
  files.reportTo(log);
}

void Tool::restoreSurroundings() const {
  if (!coreLimit)
    return;
  ::setrlimit(RLIMIT_CORE, &*coreLimit);
  ::unsetenv("TMPDIR");
  for (StringRef entry : variables)
    if (entry.consume_front("TMPDIR="))
      setVariable("TMPDIR", entry);
}

void Tool::continueSupervised() {
  SupervisorResult result =
      forkSupervised({.name = name, .jobserver = server.get(), .hasFallback = fallback != nullptr});
  if (const auto *end = std::get_if<ChildEnded>(&result))
    endLike(*end);
  if (const auto *second = std::get_if<RunFallback>(&result)) {
    fallback(Refusal::fromText(second->failure));
    llvm_unreachable("a fallback does not return");
  }
  log = std::get<DoWork>(result).journal;
}

void Tool::endLike(const ChildEnded &end) const {
  // A shell or make stops its own work only if the command ends by the interrupt itself.
  if (end.signal) {
    ::signal(end.signal, SIG_DFL);
    sigset_t interrupt;
    ::sigemptyset(&interrupt);
    ::sigaddset(&interrupt, end.signal);
    ::sigprocmask(SIG_UNBLOCK, &interrupt, nullptr);
    ::raise(end.signal);
  }
  if (!end.message.empty())
    WithColor::error(errs(), name) << end.message << '\n';
  ::_exit(end.status);
}

JobSlots *Tool::slots() {
  if (server || settings.threads)
    return server.get();
  if (!machine)
    if (Error error =
            MachineSlots::join(threadCount(0), settings.hasSlot).moveInto(machine.emplace()))
      machineProblem = toString(std::move(error));
  return machine->get();
}

void Tool::noteUnreachableJobserver() {
  if (!serverProblem.empty())
    errs() << "kerf: note: running without make's jobserver: " << std::exchange(serverProblem, "")
           << '\n';
}

void Tool::fallBack(const Refusal &refusal) {
  // A supervisor runs the fallback if there is one, since it can first end this process's threads
  // and children.
  if (!log.reportFailure(refusal.toText())) {
    files.discard();
    if (server)
      server->giveAllBack();
    fallback(refusal);
  }
  exit(1);
}

unsigned Tool::claimThreads(unsigned wanted) {
  noteUnreachableJobserver();
  unsigned threads = 1;
  for (unsigned most = threadCount(wanted); threads < most && (!server || server->tryTake());)
    ++threads;
  return threads;
}

WarningHandler Tool::warnings() const {
  return [this](std::string_view message) { WithColor::warning(errs(), name) << message << '\n'; };
}

void Tool::giveUp(void *tool, const char *reason, bool) {
  Tool &self = *static_cast<Tool *>(tool);
  if (self.fallback)
    self.fallBack({.reason = self.input + ": " + StringRef(reason).rtrim().str()});
  self.finish(fileError(self.input, StringRef(reason).rtrim()));
}

void Tool::finish(Error error) {
  outs().flush();
  if (!error && outs().has_error())
    error = makeError("cannot write to standard output: " + outs().error().message());
  bool failed = static_cast<bool>(error);
  if (failed)
    WithColor::error(errs(), name) << toString(std::move(error)) << '\n';
  exit(failed ? 1 : 0);
}

void Tool::fail(const Twine &message) {
  errs() << message << '\n';
  exit(1);
}

void Tool::exit(int status) {
  files.discard();
  if (server)
    server->giveAllBack();
  // Destructors must not run, because other threads may still be at work if LLVM gave up.
  sys::Process::Exit(status, /*NoCleanup=*/true);
}

} // namespace kerf
