#include "compile/Misses.h"

#include "support/Demangle.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {

/// These say for each field of a note what it means that it differs. Then a note has a field for
/// each of the `aspectNames`, and three for each callee: its name, its summary and its attributes.
constexpr StringLiteral changes[] = {"another build of kerf or LLVM compiled it last",
                                     "the options changed",
                                     "the toolchain's programs changed",
                                     "its IR changed",
                                     "the way that it is called, or calls, changed",
                                     "the most registers that an indirect call may need changed"};
constexpr StringLiteral aspectNames[] = {"instructions", "attributes", "debug lines", "a constant"};
constexpr size_t moduleField = 3, firstAspect = std::size(changes),
                 firstCallee = firstAspect + std::size(aspectNames), calleeFields = 3;

static std::string brief(StringRef bytes) { return utohexstr(xxh3_64bits(bytes)); }

MissExplainer::MissExplainer(Cache &cache, const CompileOptions &options, StringRef tools)
    : cache(cache),
      surroundings{brief(buildIdentity()), brief(pack(options.steering())), brief(tools)} {
  topic.add(options.codegen.cpu);
  // Notes outlast a build of kerf, so their keys must stay as they are.
  if (!options.toolchain.isOwn())
    topic.add("portable");
}

static std::string compareAspects(const Record &before, const Record &now) {
  SmallVector<StringRef> changed;
  for (auto [number, name] : enumerate(aspectNames))
    if (before[firstAspect + number] != now[firstAspect + number])
      changed.push_back(name);
  return changed.empty() ? " (types, declarations or other metadata)"
                         : " (" + join(changed, ", ") + ")";
}

/// Names the callees that both notes have, and whose field at `offset` differs.
static std::string compareCallees(const Record &before, const Record &now, size_t offset) {
  StringMap<StringRef> known;
  for (size_t field = firstCallee; field + calleeFields <= before.size(); field += calleeFields)
    known[before[field]] = before[field + offset];
  SmallVector<StringRef> changed;
  for (size_t field = firstCallee; field + calleeFields <= now.size(); field += calleeFields)
    if (auto old = known.find(now[field]); old != known.end() && old->second != now[field + offset])
      changed.push_back(now[field]);
  if (changed.empty())
    return "";
  return "its callee " + withReadableName(changed.front()) +
         (changed.size() > 1 ? " and of " + utostr(changed.size() - 1) + " more" : "");
}

static std::string compare(const Record &before, const Record &now) {
  if (before.empty())
    return "it is new to this cache, for this processor";
  // Another build's note may have other fields.
  if (before.front() != now.front() || before.size() < firstCallee)
    return changes[0].str();
  SmallVector<std::string> reasons;
  for (auto [field, change] : enumerate(changes))
    if (before[field] != now[field])
      reasons.push_back(change.str() + (field == moduleField ? compareAspects(before, now) : ""));
  if (std::string callees = compareCallees(before, now, 1); !callees.empty())
    reasons.push_back("the registers or stack of " + callees + " changed");
  if (std::string callees = compareCallees(before, now, 2); !callees.empty())
    reasons.push_back("the attributes of " + callees + " changed");
  return reasons.empty() ? "its entry was evicted or damaged, or was too large to be worth storing"
                         : join(reasons, "; ");
}

std::string MissExplainer::explain(StringRef name, const TaskRequest &request,
                                   const Renaming &renaming, const Aspects &aspects) const {
  TaskRequest calls{.sharedCallees = request.sharedCallees,
                    .indirectTargets = request.indirectTargets};
  Record fields = surroundings;
  fields.insert(fields.end(),
                {brief(request.module), brief(pack(std::move(calls).toRecord())),
                 request.maxima ? join(map_range(*request.maxima, itostr), " ") : ""});
  for (uint64_t hash :
       {aspects.instructions, aspects.attributes, aspects.debugLines, aspects.constants})
    fields.push_back(utohexstr(hash));
  for (const Summary &callee : request.callees)
    fields.insert(fields.end(), {renaming.programName(callee.function).str(), brief(callee.facts),
                                 brief(callee.attributes)});

  Key key = Key(topic).add(name).add(utostr(to_underlying(request.work)));
  std::string reason = compare(cache.loadNote(key), fields);
  cache.storeNote(key, fields);
  return reason;
}

} // namespace kerf
