#include "tools/Interruption.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Signals.h"

#include <csignal>

using namespace llvm;

namespace kerf {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<Jobserver *> jobserver;
std::atomic<Launcher *> launcher;

constexpr int endingSignals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

void catchSignals();

void endBySignal(int signal) {
  // LLVM's handlers hide whether the signal was ignored, as under nohup.
  sys::unregisterHandlers();
  struct sigaction original{};
  ::sigaction(signal, nullptr, &original);
  if (original.sa_handler == SIG_IGN) {
    catchSignals();
    return;
  }
  cleanUpJobs();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catchSignals() {
  for (int signal : endingSignals)
    if (std::signal(signal, endBySignal) == SIG_IGN)
      std::signal(signal, SIG_IGN);
}

template <class T> T *keepForGood(const std::shared_ptr<T> &owner) {
  BuryPointer(new std::shared_ptr<T>(owner));
  return owner.get();
}

} // namespace

void cleanUpJobs() {
  if (Jobserver *server = jobserver)
    server->abandon();
  if (Launcher *engine = launcher)
    engine->abandon();
}

void cleanUpIfInterrupted(const CompileOptions &options) {
  if (!options.jobserver && !options.launcher)
    return;
  jobserver = keepForGood(options.jobserver);
  launcher = keepForGood(options.launcher);
  sys::AddSignalHandler([](void *) { cleanUpJobs(); }, nullptr);
  catchSignals();
}

} // namespace kerf
