#include "report/Why.h"

#include "support/Demangle.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {
namespace {

/// Searches the references within one part, breadth first.
class ChainFinder {
public:
  ChainFinder(const Index &index, const Split &split, size_t part);

  void print(SymbolId symbol, raw_ostream &stream) const;

private:
  struct Step {
    /// This is `noSymbol` at the start of a chain.
    SymbolId from;
    std::string how;
  };

  void reach(SymbolId symbol, SymbolId from, const Twine &how);
  void follow(SymbolId id);
  void followAll();

  const Index &index;
  const Split &split;
  /// Says for each member whether the part has its definition or only a copy.
  MapVector<SymbolId, bool> members;
  /// Each of these lists is emptied once the search has reached it.
  std::vector<SymbolId> indirectTargets;
  DenseMap<PartTies::SetId, std::vector<SymbolId>> tied;
  MapVector<SymbolId, Step> steps;
  size_t followed = 0;
};

ChainFinder::ChainFinder(const Index &index, const Split &split, size_t part)
    : index(index), split(split) {
  for (Member member : split.layout.pieces[part].members) {
    members[member.symbol] |= member.isDefined();
    if (member.isDefined() && index[member.symbol].isIndirectTarget())
      indirectTargets.push_back(member.symbol);
    if (split.ties && member.form == Form::Definition)
      tied[split.ties->setOf(member.symbol)].push_back(member.symbol);
  }

  // Kernels are tried first, because a chain from a kernel tells the user most.
  Symbols roots = rootsOf(index, split, part);
  for (SymbolId root : roots)
    if (index[root].isEntryPoint())
      reach(root, noSymbol, "the kernel");
  followAll();
  for (uint32_t entry : split.layout.pieces[part].listEntries)
    for (SymbolId listed : index.listEntries[entry].symbols)
      reach(listed, noSymbol, index[index.listEntries[entry].list].name + " lists");
  for (SymbolId named : index.assemblySymbols)
    reach(named, noSymbol, "the module's assembly names");
  for (SymbolId root : roots)
    reach(root, noSymbol, "the root");
  followAll();
  for (auto [symbol, isDefined] : members) {
    if (isDefined)
      reach(symbol, noSymbol, "some part has to define");
    followAll();
  }
}

void ChainFinder::reach(SymbolId symbol, SymbolId from, const Twine &how) {
  if (members.contains(symbol) && !steps.contains(symbol))
    steps.insert({symbol, {from, how.str()}});
}

void ChainFinder::follow(SymbolId id) {
  const Symbol &symbol = index[id];
  auto reachAll = [&](ArrayRef<SymbolId> symbols, StringRef how) {
    for (SymbolId next : symbols)
      reach(next, id, how);
  };
  reachAll(symbol.calls, "calls");
  reachAll(symbol.addresses, symbol.isIndirect() ? "stands for" : "refers to");
  reachAll(symbol.hintedCalls, "may call, by its !callees,");
  for (Neighbour neighbour : symbol.neighbours)
    reach(neighbour.symbol, id, "needs in its own object, as " + describe(neighbour.reason) + ",");
  reachAll(symbol.mentions, "names in its metadata");
  if (symbol.callsUnknown || (split.ties && split.graph.callsIndirectly[id]))
    reachAll(std::exchange(indirectTargets, {}), "may call, through a pointer,");
  if (split.ties)
    for (SymbolId next : std::exchange(tied[split.ties->setOf(id)], {}))
      reach(next, id, "stays, as " + split.ties->reasonOf(next) + ", with");
}

void ChainFinder::followAll() {
  for (; followed < steps.size(); ++followed)
    if (SymbolId id = steps.begin()[static_cast<ptrdiff_t>(followed)].first; members.lookup(id))
      follow(id);
}

void ChainFinder::print(SymbolId symbol, raw_ostream &stream) const {
  std::vector<SymbolId> chain;
  for (SymbolId at = symbol; at != noSymbol; at = steps.find(at)->second.from)
    chain.push_back(at);
  for (SymbolId at : reverse(chain))
    stream << "  " << steps.find(at)->second.how << ' ' << withReadableName(index[at].name) << '\n';
}

StringRef describeForm(Form form) {
  if (form == Form::Definition)
    return "defines it";
  return form == Form::Repeat || form == Form::PrivateCopy ? "has a copy" : "only refers to it";
}

} // namespace

Expected<SymbolId> findSymbol(const Index &index, StringRef name) {
  if (SymbolId exact = index.find(name); exact != noSymbol)
    return exact;

  Symbols found;
  for (SymbolId id : index.ids())
    if (isCalled(index[id].name, name))
      found.push_back(id);
  if (found.size() == 1)
    return found.front();
  if (found.empty())
    return makeError("there is no symbol '" + name + "'");

  constexpr size_t mostShown = 10;
  std::string message =
      formatv("'{0}' is the name of {1} symbols; give one in full:", name, found.size());
  for (SymbolId id : ArrayRef(found).take_front(mostShown))
    message += "\n  " + withReadableName(index[id].name);
  return makeError(message);
}

void explainPresence(const Index &index, const Split &split, SymbolId symbol, raw_ostream &stream) {
  StringRef noun = split.ties ? "part" : "image";
  bool isInAny = false;
  for (auto [number, part] : enumerate(split.layout.pieces)) {
    auto members = std::ranges::equal_range(part.members, symbol, {}, &Member::symbol);
    if (members.empty())
      continue;
    isInAny = true;
    // A part with a copy may declare the symbol as well.
    auto defined = find_if(members, std::mem_fn(&Member::isDefined));
    stream << noun << ' ' << number << ' '
           << describeForm(defined == members.end() ? Form::Declaration : defined->form) << ":\n";
    ChainFinder(index, split, number).print(symbol, stream);
  }
  if (!isInAny)
    stream << withReadableName(index[symbol].name) << " is in no " << noun
           << (split.ties ? ": nothing uses it\n" : ": no kernel reaches it\n");
}

} // namespace kerf
