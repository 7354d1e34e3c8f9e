#include "steps/Step.h"

#include <csignal>

using namespace llvm;

namespace kerf {

void Result::add(ProcessResult run) {
  status = run.status;
  out += run.out;
  err += run.err;
  append_range(dependencies, run.libraries);
}

Expected<ProcessResult> StepContext::run(const Job &job, bool listsLibraries) const {
  using namespace std::chrono_literals;
  auto watch = [&](const RunningProgram &program) -> Error {
    constexpr auto tick = 100ms;
    for (auto patience = 1000ms; !program.hasEnded(); program.waitUpTo(tick)) {
      if (!isCancelled)
        continue;
      ::kill(program.process, SIGTERM);
      if ((patience -= tick) <= 0ms)
        return makeError("a job does not end");
    }
    return Error::success();
  };
  return runProgram(
      job.words,
      {.meanwhile = watch, .listsLibraries = listsLibraries, .variables = job.variables});
}

size_t StepGraph::replace(size_t place, StepGraph steps) {
  insert(erase(begin() + std::make_signed_t<size_t>(place)), std::move_iterator(steps.begin()),
         std::move_iterator(steps.end()));
  return place + steps.size();
}

} // namespace kerf
