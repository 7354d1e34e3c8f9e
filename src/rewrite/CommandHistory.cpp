#include "rewrite/CommandHistory.h"

#include "compile/StepMisses.h"
#include "driver/DeviceFlags.h"
#include "driver/FlagTable.h"
#include "driver/IcpxPlan.h"
#include "support/Words.h"

using namespace llvm;

namespace kerf {

/// These flags follow from the names of the command's files, and from its other flags.
constexpr StringLiteral derivedFlags =
    "-o -cuid -dumpdir -main-file-name -object-file-name -dependency-file -MT -MQ "
    "-fdebug-compilation-dir -fcoverage-compilation-dir -dwarf-debug-flags -record-command-line "
    "-fsycl-unique-prefix";

static CommandInputs findInputs(ArrayRef<Job> plan, const SourceJobs &jobs, const Result &result) {
  History &history = jobs.surroundings.history;
  Record flags;
  std::vector<std::pair<std::string, std::string>> files;
  for (const Job &job : plan) {
    if (!job.isClang() || sourceOf(job).starts_with(jobs.scratch.folder()))
      continue;
    for (const Flag &flag : readFlags(job.words))
      if (std::string text = join(flag.words, " ");
          flag.role != Role::Input && !hasWord(derivedFlags, flag.spelling().split('=').first) &&
          !StringRef(text).contains(jobs.scratch.folder()) && !is_contained(flags, text))
        flags.push_back(std::move(text));
    files.emplace_back(sourceOf(job),
                       history.cache.observer().look(Lookup::ofFile(sourceOf(job))).answer);
  }
  for (const Lookup &lookup : result.lookups)
    if (lookup.isFile())
      files.emplace_back(lookup.path(), lookup.answer);

  Circumstances circumstances(history, jobs.toolchain, pack(flags), "", flags);
  for (const Job &job : plan)
    circumstances.addProgram(history, job.words.front());
  return {circumstances, files};
}

/// What a drop-in within the command has said holds for that run only, so a hit must not repeat it.
static std::string withoutOwnLines(StringRef messages) {
  SmallVector<StringRef> lines(split(messages, '\n'));
  erase_if(lines, [](StringRef line) { return line.starts_with("kerf: "); });
  return join(lines, "\n");
}

CommandHistory::CommandHistory(const StepGraph &graph, const SourceJobs &jobs) : jobs(jobs) {
  for (const Step &step : graph)
    if (!step.job.words.empty())
      plan.push_back(step.job);
}

void CommandHistory::addTo(StepGraph &graph) const {
  auto whole = find_if(
      graph, [](const Step &step) { return step.cache && step.cache->hit == Counter::CommandHit; });
  StringRef source = sourceOf(
      *find_if(plan, [](const Job &job) { return job.isForDevice() || compilesSycl(job); }));
  if (any_of(plan, std::mem_fn(&Job::isLinker)))
    for (const Job &job : plan)
      if (job.isForDevice() && job.has("-emit-llvm-bc"))
        jobs.surroundings.history.addLink(architectureOf(job));
  if (whole != graph.end())
    whole->cache->choose = [choose = whole->cache->choose](Entry &entry) {
      entry.err = withoutOwnLines(entry.err);
      return choose ? choose(entry) : firstKeyIf(true);
    };
  explainCommand(whole == graph.end() ? graph.add({.followsAll = true}) : *whole,
                 jobs.surroundings.history.topic(source, "command"), "the command",
                 [*this](const Step &step) { return findInputs(plan, jobs, step.result); });
}

} // namespace kerf
