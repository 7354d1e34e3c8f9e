// Runs one job of a driver as kerf runs a front end, with the settings of the environment:
//
//   kerf-run-front-end REPORT CLANG -cc1 FLAG...
//
// It prints the module and the messages. REPORT gets a line for each thing that kerf has noted.

#include "pause/FrontEnds.h"
#include "steps/Postponed.h"
#include "support/Files.h"
#include "support/OutputFiles.h"

#include <poll.h>

using namespace llvm;
using namespace kerf;

int main(int count, char **arguments) {
  ExitOnError orExit("kerf-run-front-end: ");
  Settings settings = Settings::read();
  Cache cache(settings, {});
  History history(cache);
  Step step;
  Result previous;
  OutputFiles outputs;
  std::atomic<bool> isCancelled = false;
  StepContext context{step, previous, outputs, isCancelled};
  Job job{{arguments + 2, arguments + count}};
  history.arguments = job.words;
  auto print = [&] {
    return FrontEnds({settings, cache, {}, history})
        .printModule(job, job.words.front(), context, /*keepsOrderOfUses=*/!job.isForDevice());
  };
  Expected<std::string> module = print();
  for (; module.errorIsA<Postponed>(); module = print()) {
    consumeError(module.takeError());
    ::poll(nullptr, 0, /*timeout=*/10);
  }

  const Result &result = step.result;
  std::string report = is_contained(result.counts, Counter::FrontEndHit) ? "fork\n" : "new\n";
  report += result.isRepeatable ? "repeatable\n" : "";
  for (const std::string &choice : result.choices)
    report += "choice " + choice + "\n";
  for (const Lookup &lookup : result.lookups)
    report += "lookup " + lookup.question + "\n";
  orExit(writeFile(arguments[1], report));
  outs() << orExit(std::move(module));
  errs() << result.err;
  return result.status;
}
