#include "compile/Misses.h"

#include "support/Demangle.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {

/// These say for each field of a note what it means that it differs. After those fields, a note has
/// pairs of a callee and its summary.
constexpr StringLiteral changes[] = {"another build of kerf or LLVM compiled it last",
                                     "the options changed",
                                     "the toolchain's programs changed",
                                     "its IR changed",
                                     "the way that it is called, or calls, changed",
                                     "the most registers that an indirect call may need changed"};

static std::string brief(StringRef bytes) { return utohexstr(xxh3_64bits(bytes)); }

MissExplainer::MissExplainer(Cache &cache, const CompileOptions &options, StringRef tools)
    : cache(cache),
      surroundings{brief(buildIdentity()), brief(pack(options.steering())), brief(tools)} {
  topic.add(options.codegen.cpu);
  if (options.toolchain)
    topic.add("portable");
}

static std::string compare(const Record &before, const Record &now) {
  constexpr size_t fixed = std::size(changes);
  if (before.size() < fixed)
    return "it is new to this cache, for this processor";
  SmallVector<std::string> reasons;
  for (auto [change, old, current] : zip_first(changes, before, now))
    if (old != current)
      reasons.emplace_back(change);

  StringMap<StringRef> summaries;
  for (size_t field = fixed; field + 1 < before.size(); field += 2)
    summaries[before[field]] = before[field + 1];
  SmallVector<StringRef> changed;
  for (size_t field = fixed; field + 1 < now.size(); field += 2)
    if (auto old = summaries.find(now[field]);
        old != summaries.end() && old->second != now[field + 1])
      changed.push_back(now[field]);
  if (!changed.empty())
    reasons.push_back(
        "the registers or stack of its callee " + withReadableName(changed.front()) +
        (changed.size() > 1 ? " and of " + utostr(changed.size() - 1) + " more" : "") + " changed");
  return reasons.empty()
             ? "its entry was evicted or damaged, or its last compilation did not finish"
             : join(reasons, "; ");
}

std::string MissExplainer::explain(StringRef name, const TaskRequest &request,
                                   const Renaming *renaming) const {
  if (!cache.isEnabled())
    return "the cache is off";
  Record note = surroundings;
  note.insert(note.end(), {brief(request.module),
                           brief(pack({pack(request.aliases), pack(request.savingNothing)})),
                           request.maxima ? join(map_range(*request.maxima, itostr), " ") : ""});
  for (const Summary &callee : request.callees)
    note.insert(note.end(), {renaming->programName(callee.function).str(), brief(callee.contents)});

  Key key = Key(topic).add(name).add(utostr(to_underlying(request.work)));
  std::string reason = compare(cache.load(key).value_or(Record()), note);
  cache.store(key, note);
  return reason;
}

} // namespace kerf
