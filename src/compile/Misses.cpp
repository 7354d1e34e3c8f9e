// A bucket has no identity: an edit may rename it, or move its bounds. So it is compared symbol by
// symbol with all that the last build had, and as a whole with the bucket that had most of its
// roots.

#include "compile/Misses.h"

#include "support/Demangle.h"
#include "toolchain/Outline.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <unordered_map>

using namespace llvm;

namespace kerf {
namespace {

/// A row of the notes has these fields. Each callee has a name, a summary and attributes.
enum Field : uint8_t { Level, Purpose, Text, Calls, Limits, Callees, Contents, FieldCount };
constexpr size_t calleeFields = 3;
constexpr StringLiteral userStart = ", and ";

constexpr std::pair<uint32_t Traits::*, StringLiteral> aspects[] = {
    {&Traits::instructions, "instructions"},
    {&Traits::attributes, "attributes"},
    {&Traits::constants, "a constant"},
    {&Traits::debugInfo, "debug lines"}};
constexpr unsigned onlyDebugInfo = 1U << (std::size(aspects) - 1);

struct OldBucket {
  Record fields;
  Outline outline;

  const Traits *find(uint64_t name) const {
    auto found = std::ranges::find(outline.symbols, name, &Traits::name);
    return found == outline.symbols.end() ? nullptr : &*found;
  }
};

std::string listSymbols(ArrayRef<StringRef> names) {
  Record shown;
  for (StringRef name : names.take_front(mostNamed))
    shown.push_back(shortName(stemOf(name)));
  return listSome(shown, names.size());
}

} // namespace

struct MissExplainer::Before {
  Before(const History::Topic &topic, const Circumstances &now);

  History::Earlier earlier;
  /// If this is not empty, it is the reason of every miss.
  std::string commonReason;
  std::vector<OldBucket> buckets;
  /// These map the hash of a name to the buckets that have it as a root, and to all its traits.
  std::unordered_multimap<uint64_t, const OldBucket *> homes;
  std::unordered_multimap<uint64_t, std::pair<const OldBucket *, const Traits *>> symbols;
};

MissExplainer::Before::Before(const History::Topic &topic, const Circumstances &now)
    : earlier(topic.earlier()), commonReason(reasonWithoutNotes(earlier)) {
  if (commonReason.empty())
    commonReason = now.changesSince(Circumstances(earlier.fields), /*isForBackEnd=*/true);
  if (!commonReason.empty())
    return;
  for (const std::string &row : std::exchange(earlier.rows, {}))
    if (Record fields = unpack(row).value_or(Record()); fields.size() == FieldCount)
      buckets.push_back({fields, Outline::fromBytes(fields[Contents])});
  for (const OldBucket &bucket : buckets) {
    for (const std::string &root : bucket.outline.roots)
      homes.emplace(hashOfName(root), &bucket);
    for (const Traits &traits : bucket.outline.symbols)
      symbols.emplace(traits.name, std::pair(&bucket, &traits));
  }
}

/// Compares one bucket with the last build.
class MissExplainer::Comparison {
public:
  Comparison(const MissExplainer &explainer, const TextModule &piece, Record fields)
      : explainer(explainer), before(*explainer.before), piece(piece), fields(std::move(fields)),
        symbols(outlineSymbols(piece)) {}

  std::string explain(StringRef name, const TaskRequest &request);

private:
  struct Change {
    const OutlinedSymbol *symbol;
    /// This has a bit for each of the `aspects` that differs.
    unsigned aspects = 0;
  };

  StringRef nameOf(const OutlinedSymbol &symbol) const { return piece.globals[symbol.place].name; }
  const OldBucket *findPredecessor() const;
  std::vector<Change> findChanges() const;
  std::string describeUser(uint32_t place, bool isFirstOfSeveral) const;
  void tellChanges(ArrayRef<Change> changes);
  void tellRoots();
  void tellBorder(const TaskRequest &request, StringRef bucket);
  void tellKernelsOfModule(bool tellsAdded);
  void tellNewSymbols();
  void tell(ArrayRef<StringRef> names, StringRef what);

  const MissExplainer &explainer;
  const Before &before;
  const TextModule &piece;
  Record fields;
  std::vector<OutlinedSymbol> symbols;
  const OldBucket *old = nullptr;
  Record reasons;
};

const OldBucket *MissExplainer::Comparison::findPredecessor() const {
  bool hasRoots = any_of(symbols, std::mem_fn(&OutlinedSymbol::isRoot));
  std::vector<size_t> shared(before.buckets.size());
  for (const OutlinedSymbol &symbol : symbols)
    if (symbol.isRoot)
      for (const auto &home : make_range(before.homes.equal_range(symbol.traits.name)))
        ++shared[home.second - before.buckets.data()];
  const OldBucket *best = nullptr;
  std::pair<bool, size_t> bestScore = {false, 0};
  for (auto [bucket, count] : zip_equal(before.buckets, shared)) {
    std::pair<bool, size_t> score = {bucket.fields[Text] == fields[Text],
                                     hasRoots ? count : bucket.outline.roots.empty()};
    if (bucket.fields[Level] == fields[Level] && score > bestScore)
      std::tie(best, bestScore) = std::pair(&bucket, score);
  }
  return best;
}

/// Local symbols of several sources may share a name, so one that equals any of them is unchanged.
auto MissExplainer::Comparison::findChanges() const -> std::vector<Change> {
  std::vector<Change> changes;
  for (const OutlinedSymbol &symbol : symbols) {
    std::optional<unsigned> least;
    for (auto [bucket, traits] :
         make_second_range(make_range(before.symbols.equal_range(symbol.traits.name)))) {
      unsigned differences = 0;
      for (auto [bit, aspect] : enumerate(aspects))
        differences |= unsigned{traits->*aspect.first != symbol.traits.*aspect.first} << bit;
      if (bucket->fields[Level] == fields[Level] &&
          (!least ||
           std::pair(popcount(differences), differences) < std::pair(popcount(*least), *least)))
        least = differences;
    }
    if (least.value_or(0))
      changes.push_back({&symbol, *least});
  }
  return changes;
}

/// Finds the nearest kernel that reaches a global, or else the farthest function.
std::string MissExplainer::Comparison::describeUser(uint32_t place, bool isFirstOfSeveral) const {
  std::vector<SmallVector<uint32_t, 2>> users(piece.globals.size());
  for (auto [user, global] : enumerate(piece.globals))
    if (isUsersOwn(global))
      for (const Reference &reference : piece.referencesIn(global.text))
        if (reference.isGlobal())
          users[reference.target].push_back(user);
  SetVector<uint32_t> reached;
  reached.insert(place);
  const TextGlobal *found = nullptr;
  for (size_t next = 0; next < reached.size() && !(found && isKernel(*found)); ++next) {
    if (const TextGlobal &global = piece.globals[reached[next]]; next > 0 && !global.body.empty())
      found = &global;
    reached.insert_range(users[reached[next]]);
  }
  if (!found)
    return "";
  return userStart.str() + listSymbols({found->name}) +
         (isFirstOfSeveral ? " uses the first" : " uses it");
}

void MissExplainer::Comparison::tellChanges(ArrayRef<Change> changes) {
  for (bool areRoots : {false, true}) {
    SmallVector<StringRef> names, kinds;
    unsigned all = 0;
    bool hasValue = false;
    const OutlinedSymbol *first = nullptr;
    for (const auto &[symbol, differences] : changes) {
      if (symbol->isRoot != areRoots)
        continue;
      const TextGlobal &global = piece.globals[symbol->place];
      names.push_back(isLiteral(global) ? "a literal" : nameOf(*symbol));
      first = first ? first : symbol;
      bool isVariable = global.body.empty() && differences != onlyDebugInfo;
      all |= isVariable ? 0 : differences;
      hasValue |= isVariable;
    }
    for (auto [bit, aspect] : enumerate(aspects))
      if (all >> bit & 1)
        kinds.push_back(aspect.second);
    if (hasValue)
      kinds.push_back("value or type");
    if (first)
      reasons.push_back(listSymbols(names) + " changed (" + join(kinds, ", ") + ")" +
                        (areRoots ? "" : describeUser(first->place, names.size() > 1)));
  }
}

void MissExplainer::Comparison::tell(ArrayRef<StringRef> names, StringRef what) {
  if (!names.empty())
    reasons.push_back(listSymbols(names) + (names.size() > 1 ? " were " : " was ") + what.str());
}

void MissExplainer::Comparison::tellRoots() {
  SmallVector<StringRef> added, gained, removed, lost;
  std::unordered_set<uint64_t> here;
  for (const OutlinedSymbol &symbol : symbols) {
    here.insert(symbol.traits.name);
    if (symbol.isRoot && !(old && old->find(symbol.traits.name)))
      (before.symbols.contains(symbol.traits.name) ? gained : added).push_back(nameOf(symbol));
  }
  for (StringRef root : old ? ArrayRef(old->outline.roots) : ArrayRef<std::string>())
    if (uint64_t name = hashOfName(root); !here.contains(name))
      (explainer.defined.contains(name) ? lost : removed).push_back(root);
  tell(added, "added");
  tell(removed, "removed");
  // A kernel that had a bucket to itself may only have been renamed.
  if (!old && !added.empty())
    tellKernelsOfModule(/*tellsAdded=*/false);
  if (!gained.empty())
    reasons.push_back("the bounds of buckets moved, so this one gained " + listSymbols(gained));
  if (!lost.empty())
    reasons.push_back(
        (gained.empty() ? "the bounds of buckets moved, so this one lost " : "it lost ") +
        listSymbols(lost));
}

void MissExplainer::Comparison::tellBorder(const TaskRequest &request, StringRef bucket) {
  Record callees = unpack(fields[Callees]).value_or(Record()),
         oldCallees = unpack(old->fields[Callees]).value_or(Record());
  for (auto [offset, what] :
       {std::pair(1, "the registers or stack of "), {2, "the attributes of "}}) {
    StringMap<StringRef> known;
    for (size_t field = 0; field + calleeFields <= oldCallees.size(); field += calleeFields)
      known[oldCallees[field]] = oldCallees[field + offset];
    SmallVector<StringRef> changed;
    for (auto [number, callee] : enumerate(request.callees))
      if (auto found = known.find(callees[number * calleeFields]);
          found != known.end() && found->second != callees[number * calleeFields + offset])
        changed.push_back(callee.function);
    if (changed.empty())
      continue;
    auto first = std::ranges::find(piece.globals, changed.front(), &TextGlobal::name);
    reasons.push_back(what + listSymbols(changed) + " changed" +
                      (first == piece.globals.end()
                           ? ""
                           : describeUser(first - piece.globals.begin(), changed.size() > 1)));
  }
  // These two follow from most other changes.
  if (reasons.empty() && old->fields[Calls] != fields[Calls])
    reasons.push_back("the way that other buckets call " + bucket.str() + " changed");
  if (reasons.empty() && old->fields[Limits] != fields[Limits])
    reasons.push_back("the most registers that an indirect call may need changed" +
                      userStart.str() + bucket.str() + " has one");
}

/// Tells of the kernels that have come to the whole module, or have left it.
void MissExplainer::Comparison::tellKernelsOfModule(bool tellsAdded) {
  SmallVector<StringRef> added;
  for (const std::string &kernel : explainer.kernels)
    if (tellsAdded && !before.symbols.contains(hashOfName(kernel)))
      added.push_back(kernel);
  SetVector<StringRef> removed;
  for (const OldBucket &bucket : before.buckets)
    for (const std::string &root : bucket.outline.roots)
      if (!explainer.defined.contains(hashOfName(root)))
        removed.insert(root);
  tell(added, "added");
  tell(removed.getArrayRef(), "removed");
}

void MissExplainer::Comparison::tellNewSymbols() {
  SmallVector<StringRef> added;
  for (const OutlinedSymbol &symbol : symbols)
    if (!before.symbols.contains(symbol.traits.name))
      added.push_back(isLiteral(piece.globals[symbol.place]) ? "a literal" : nameOf(symbol));
  tell(added, "added");
}

std::string MissExplainer::Comparison::explain(StringRef name, const TaskRequest &request) {
  std::string bucket =
      name == variablesName ? "the variables" : "the bucket of " + listSymbols({name});
  old = findPredecessor();
  bool hasSameModule = old && old->fields[Text] == fields[Text];
  std::vector<Change> changes = hasSameModule ? std::vector<Change>() : findChanges();
  // An edit moves the lines of all that follows it, which must not hide the edit itself.
  auto moved = std::ranges::stable_partition(
      changes, [](const Change &change) { return change.aspects != onlyDebugInfo; });
  tellChanges(ArrayRef(changes).drop_back(moved.size()));
  if (!hasSameModule)
    tellRoots();
  if (reasons.empty())
    tellChanges(changes);
  if (old)
    tellBorder(request, bucket);
  if (reasons.empty() && !hasSameModule && name == variablesName)
    tellKernelsOfModule(/*tellsAdded=*/true);
  if (reasons.empty() && !hasSameModule)
    tellNewSymbols();
  if (!reasons.empty())
    return join(reasons, "; ");
  if (!old)
    return "the bounds of buckets moved, so a new one has " + bucket;
  if (!hasSameModule)
    return "declarations, metadata or the order of symbols changed, in " + bucket;
  if (ArrayRef(old->fields).drop_back() != ArrayRef(fields))
    return bucket + " now has other callees, or is cut otherwise after the optimizer";
  return "its entry was evicted or damaged, or was too large to be worth storing";
}

MissExplainer::MissExplainer(History::Topic topic, const CompileOptions &options, StringRef tools,
                             const Index &index)
    : topic(std::move(topic)), options(options),
      circumstances(this->topic.history, options.toolchain,
                    pack(options.steering()) + pack(options.toolchain.optimizerOptions), tools,
                    flagsOf(options)) {
  this->topic.note(circumstances.toRecord());
  for (const Symbol &symbol : index.symbols) {
    if (symbol.isDefinition)
      defined.insert(hashOfName(symbol.name));
    if (symbol.hasBody() && symbol.isKernel())
      kernels.push_back(symbol.name);
  }
}

MissExplainer::~MissExplainer() = default;

Record MissExplainer::sketch(const TaskRequest &request) {
  TaskRequest calls{.sharedCallees = request.sharedCallees,
                    .indirectTargets = request.indirectTargets};
  Record callees;
  for (const Summary &callee : request.callees)
    callees.insert(callees.end(),
                   {brief(callee.function), brief(callee.facts), brief(callee.attributes)});
  return {optimizes(request.work) ? "unoptimized" : "optimized",
          utostr(to_underlying(request.work)),
          brief(request.module),
          brief(pack(std::move(calls).toRecord())),
          request.maxima ? join(map_range(*request.maxima, itostr), " ") : "",
          pack(callees)};
}

void MissExplainer::note(Record sketch, std::string outline) const {
  sketch.push_back(std::move(outline));
  topic.addRow(pack(sketch));
}

/// The notes of the first releases are filed under a bucket's name, and say nothing of its source.
bool MissExplainer::isKnownToRelease(StringRef name, Work work) const {
  Key key("last unit");
  key.add(options.codegen.cpu);
  if (!options.toolchain.isOwn())
    key.add("portable");
  return !topic.history.cache.loadNote(key.add(name).add(utostr(to_underlying(work)))).empty();
}

std::string MissExplainer::explain(StringRef name, const TaskRequest &request) const {
  std::call_once(isRead, [&] { before = std::make_unique<Before>(topic, circumstances); });
  if (!before->earlier.exists && isKnownToRelease(name, request.work))
    return otherBuild.str();
  if (!before->commonReason.empty())
    return withComparison(before->commonReason, before->earlier);
  Expected<TextModule> piece = TextModule::parse(request.module);
  if (!piece)
    return "kerf cannot read the bucket: " + toString(piece.takeError());
  return withComparison(Comparison(*this, *piece, sketch(request)).explain(name, request),
                        before->earlier);
}

std::string gistOf(StringRef reason) {
  std::string gist;
  for (StringRef clause : split(reason, "; "))
    gist += clause.split(userStart).first;
  return gist;
}

} // namespace kerf
