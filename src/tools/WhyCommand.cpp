// kerf why

#include "report/Ties.h"
#include "report/Why.h"
#include "steps/StatsFile.h"
#include "tools/PlanFlags.h"

using namespace llvm;

namespace kerf {

static Error explainModule(Tool &tool, const PlanFlags &flags, StringRef path, StringRef name) {
  SplitOptions options = flags.options(tool);
  Expected<Input &> input = flags.load(tool, path, options);
  if (!input)
    return input.takeError();
  const Index &index = input->index();
  Expected<SymbolId> symbol = findSymbol(index, name);
  if (!symbol)
    return fileError(input->name(), toString(symbol.takeError()));
  if (std::optional<Policy> policy = flags.linkPolicy()) {
    if (Error error = explainTies(findPieces(*input->program, *input->target, *policy),
                                  index[*symbol].name, outs()))
      return fileError(input->name(), toString(std::move(error)));
    return Error::success();
  }
  Expected<Split> split = flags.plan(*input, options);
  if (!split)
    return split.takeError();
  explainPresence(index, *split, *symbol, outs());
  return Error::success();
}

static Error explainLink(StringRef stats, StringRef name) {
  Expected<Timeline> timeline = loadStats(stats);
  if (!timeline)
    return timeline.takeError();
  if (timeline->hit)
    return fileError(stats, "the whole result came from the cache, so this lists no buckets");
  if (Error error = explainTies(timeline->tasks, name, outs()))
    return fileError(stats, toString(std::move(error)));
  return Error::success();
}

Error runWhy(Tool &tool) {
  cl::list<std::string> words(
      cl::Positional, cl::OneOrMore,
      cl::desc("<input, unless --stats is given> <symbol, mangled or not>"));
  cl::opt<std::string> stats("stats", cl::value_desc("file"),
                             cl::desc("Explain the buckets of the link that wrote this"));
  PlanFlags flags(partsToExplain);
  tool.parseFlags("Prints the references or the ties that put a symbol where it is.\n");
  if (words.size() != (stats.empty() ? 2 : 1))
    return makeError("give a module and a symbol, or --stats FILE and a symbol");
  if (Error error = flags.check(tool.settings))
    return error;
  tool.beginWork(stats.empty() ? words[0] : stats);
  return stats.empty() ? explainModule(tool, flags, words[0], words[1])
                       : explainLink(stats, words[0]);
}

} // namespace kerf
