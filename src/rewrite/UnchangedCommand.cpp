#include "rewrite/UnchangedCommand.h"

#include "driver/DeviceFlags.h"
#include "driver/IcpxPlan.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

/// A linker or a bundler is not logged, so it may name no file but the plan's own.
static bool readsOnlyArtifacts(const Step &step) {
  for (StringRef word : drop_begin(step.job.words)) {
    SmallVector<StringRef> parts;
    SplitString(word, parts, ",=");
    if ((word.starts_with("-l") && word != "-lineinfo") || word.starts_with("--library") ||
        word.starts_with("@") || any_of(parts, [&](StringRef part) {
          return fs::is_regular_file(part) && part != step.job.output();
        }))
      return false;
  }
  // A linker's own output has a mode, and may have others beside it.
  return !step.job.isLinker() || !step.out.empty();
}

/// Relative paths are looked up anew, so the working folder counts only where it is written down.
static bool showsFolder(const Step &step) {
  return any_of(step.job.words, [](StringRef word) {
    return word.starts_with("-debug-info-kind=") || word == "-fdiagnostics-absolute-paths";
  });
}

std::optional<Key> keyOfPlan(const StepGraph &graph, const SourceJobs &jobs) {
  if (!jobs.surroundings.cache.isEnabled())
    return std::nullopt;
  const Settings &settings = jobs.surroundings.settings;
  Key key = jobs.toolchain.key();
  key.add("command").add(buildIdentity());
  bool hasFolder = any_of(graph, showsFolder);
  if (hasFolder)
    key.add(absolutePath(".")).add(realPath("."));
  key.add(utostr(settings.bucketSize.value_or(0)));
  key.add(settings.optimizesWhole ? "whole" : settings.optimizesApart ? "groups" : "");
  // A linker wrapper and a bundler find these by themselves.
  for (StringRef name : {"lld", "llvm-objcopy"})
    key.addInstalled(pathIn(sys::path::parent_path(realPath(jobs.toolchain.clang)), name));
  key.addInstalled(settings.tool("KERF_LLD").program);
  key.addEnvironment({"LLD_", "OFFLOAD_", "CCC_", "CLANG_", "COMPILER_PATH="});

  // The driver draws the names of its temporary files anew each time, and icpx a source's id.
  Masks temporaries;
  size_t count = 0;
  for (const Step &step : drop_begin(graph)) {
    const Job &job = step.job;
    bool readsSource = job.isClang() && !is_contained(step.in, sourceOf(job));
    if (job.isClang() ? (readsSource && job.valueOf("-x") == "ir") ||
                            !(job.isForDevice() || isForHost(job) || compilesSycl(job)) ||
                            (readsSource && errorToBool(key.addFile(sourceOf(job))))
                      : !readsOnlyArtifacts(step))
      return std::nullopt;
    for (const std::string &path : step.out)
      temporaries.add("temporary " + utostr(count++), path);
    if (std::string id = compileIdOf(job); !id.empty())
      temporaries.add("id " + utostr(count++), id);
    key.addTool(job.words.front());
    std::string words;
    for (StringRef word : job.words)
      if (hasFolder || !word.split('=').first.ends_with("-compilation-dir") || !word.contains('='))
        (words += word) += '\0';
    temporaries.hide(words);
    key.add(words);
  }
  return key;
}

void answerFromCache(StepGraph &graph, const Key &key, const StagedOutputs &outputs) {
  StepGraph steps(std::move_iterator(graph.begin() + 1), std::move_iterator(graph.end()));
  graph.resize(1);
  // The stats list the architectures after a hit too.
  auto architectures = std::make_shared<StepGraph>();
  for (const Step &step : steps)
    if (!step.architecture.empty())
      architectures->add({.architecture = step.architecture});
  graph.add({.action =
                 [architectures, steps = std::move(steps)](StepContext &) mutable {
                   architectures->clear();
                   return std::move(steps);
                 },
             .cache = CachePolicy{Counter::CommandHit, {key}, outputs.files(), outputs.marks()}});
  graph.then([architectures](StepContext &) { return *architectures; });
}

} // namespace kerf
