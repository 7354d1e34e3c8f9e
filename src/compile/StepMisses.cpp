#include "compile/StepMisses.h"

#include "support/Demangle.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral notStored = "its entry was evicted, or could not be stored";

/// A file is known by its path and, since the last build may be another checkout's, by its name
/// together with its contents.
static std::pair<std::string, std::string> marksOf(StringRef path, StringRef hash) {
  return {brief(path), brief((sys::path::filename(path) + " " + hash).str())};
}

static std::string compareFiles(const CommandInputs &now, const std::set<std::string> &marks) {
  Record changed, added;
  StringSet<> seen;
  for (const auto &[path, hash] : now.files)
    if (auto [ofPath, ofContents] = marksOf(path, hash);
        !marks.contains(ofContents) && seen.insert(ofContents).second)
      (marks.contains(ofPath) ? changed : added).push_back(path);
  if (!changed.empty())
    return listSome(changed, changed.size()) + " changed";
  return added.empty() ? "" : "it now reads " + listSome(added, added.size());
}

static std::string compareCommands(const CommandInputs &now, StringRef digest,
                                   const History::Earlier &earlier) {
  Circumstances before(earlier.fields);
  std::string reason = now.circumstances.changesSince(before, /*isForBackEnd=*/false);
  if (reason == otherBuild)
    return reason;
  // Another toolchain has other headers, and a flag may bring in new ones.
  std::string files =
      now.circumstances.programs == before.programs ? compareFiles(now, earlier.rows) : "";
  if (reason.empty() || StringRef(files).ends_with(" changed"))
    reason += (reason.empty() ? "" : "; ") + files;
  if (!reason.empty() || is_contained(before.rest, digest))
    return reason.empty() ? notStored.str() : reason;
  reason = now.circumstances.variablesSince(before);
  return reason.empty() ? "the names or the order of its files, its folder or a setting changed"
                        : reason;
}

void explainCommand(Step &step, const History::Topic &topic, std::string what,
                    std::function<CommandInputs(const Step &)> findInputs) {
  History &history = topic.history;
  if (!history.cache.isEnabled())
    return;
  if (step.cache) {
    step.cache->remember = [&history] { return history.receipt(); };
    step.cache->recall = [&history](StringRef receipt) { history.restore(receipt); };
  }
  step.explainMiss = [topic, what = std::move(what),
                      findInputs = std::move(findInputs)](const Step &own) {
    std::string reason;
    if (own.cache) {
      CommandInputs inputs = findInputs(own);
      std::string digest = topic.history.cache.digestOf(own.cache->keys.front());
      // The buckets say it if there is nothing to compare with.
      if (History::Earlier earlier = topic.earlier(); !earlier.fields.empty())
        reason = topic.subject() + ": " + what + " ran, because " +
                 withComparison(compareCommands(inputs, digest, earlier), earlier);
      topic.note(inputs.circumstances.toRecord({digest}));
      for (const auto &[path, hash] : inputs.files) {
        auto [ofPath, ofContents] = marksOf(path, hash);
        topic.addRow(ofPath);
        topic.addRow(ofContents);
      }
    }
    topic.history.save();
    return reason;
  };
}

void explainHost(Step &step, const History::Topic &topic, const Circumstances &circumstances,
                 StringRef module, StringRef unitId) {
  Record own = {brief(module), unitId.str()};
  topic.note(circumstances.toRecord(own));
  step.explainMiss = [=](const Step &) -> std::string {
    History::Earlier earlier = topic.earlier();
    if (earlier.fields.empty())
      return "";
    Circumstances before(earlier.fields);
    before.rest.resize(own.size());
    std::string reason = circumstances.changesSince(before, /*isForBackEnd=*/true);
    if (reason.empty() && before.rest[0] == own[0])
      reason = notStored;
    else if (reason.empty())
      reason = before.rest[1] == own[1]
                   ? "the host's code changed"
                   : "the host's code changed, or the id that it gets from the command line";
    return topic.subject() + ": the host's back end ran, because " +
           withComparison(reason, earlier);
  };
}

} // namespace kerf
