// One `assert` in a header makes every kernel call `__assert_fail`, and would make the program one
// group. But across a call that is not inlined, the optimizer carries little: the callee's
// attributes go up, and what all callers have in common goes down. Tasks can carry both, so such a
// callee gets a group of its own, which is compiled before its callers.
//
//   kernel a -> @fail <- kernel b        three groups
//   kernel c -> @sum (uses LDS) <- d     one group: a kernel lays out the LDS of its callees
//
// An engine that cannot carry them gives each bucket a copy of the callee instead.

#include "plan/SharedCallees.h"

#include "index/Graph.h"

using namespace llvm;

namespace kerf {
namespace {

/// The inliner takes the last call of a local function at any size, so it must see all the calls
/// if they are fewer than this.
constexpr size_t manyOwners = 4;
/// Each caller's key has the body of a callee that it may inline, and of that one's callees.
constexpr uint64_t mostShownInstructions = 3000;

class CalleePolicy {
public:
  CalleePolicy(const CalleeQuestion &question, std::vector<Sharing> &sharing);

  void run();

private:
  struct Function {
    /// Neither it nor its callees need anything that only a kernel's own module can settle.
    bool isSelfContained = false;
    bool canLeave = false;
    /// A function that several groups have the body of calls it, so it cannot stay tied.
    bool mustLeave = false;
    /// This counts what a caller would be given of it and of its callees.
    uint64_t instructions = 0;
    /// These are the kernels and shared callees that it would be tied to, up to `manyOwners`.
    Symbols owners;
  };

  bool isSelfContained(const Symbol &symbol) const;
  bool givesBody(const Symbol &symbol) const { return copies || !symbol.isNoInline; }
  bool canLeave(SymbolId id) const;
  void examine(ArrayRef<SymbolId> cycle);
  Sharing choose(SymbolId id) const;
  void decide(SymbolId id);

  const CalleeQuestion &question;
  const Index &index;
  bool copies;
  std::vector<Sharing> &sharing;
  std::vector<Function> functions;
};

CalleePolicy::CalleePolicy(const CalleeQuestion &question, std::vector<Sharing> &sharing)
    : question(question), index(question.index),
      copies(question.rules.untying == Untying::ByCopying), sharing(sharing),
      functions(sharing.size()) {}

/// A kernel's LDS covers its callees', and its registers cover the targets of an indirect call. An
/// undefined symbol must fail the link only if the optimizer keeps its user.
bool CalleePolicy::isSelfContained(const Symbol &symbol) const {
  constexpr unsigned gds = 2;
  auto isSettledElsewhere = [&](SymbolId used) {
    SymbolId variable = index.variableBehind(used);
    return !index[used].isDefinition ||
           (variable != noSymbol &&
            (question.target.isPerPiece(index[variable]) || index[variable].addressSpace == gds));
  };
  return symbol.isCallable() && symbol.isDefinedForLinker() && !symbol.callsUnknown &&
         symbol.hintedCalls.empty() && symbol.looseCalls.empty() &&
         none_of(symbol.addresses, isSettledElsewhere) &&
         all_of(symbol.calls, [&](SymbolId callee) { return functions[callee].isSelfContained; });
}

bool CalleePolicy::canLeave(SymbolId id) const {
  const Symbol &symbol = index[id];
  if (!question.candidates[id] || symbol.escapes() || symbol.name.empty() ||
      !(symbol.isLocal() || (symbol.linkage == Linkage::External && !copies)))
    return false;
  // Without promotion the caller would need scratch memory for the argument.
  if (auto known = question.parameters.find(id);
      known != question.parameters.end() && symbol.isLocal() &&
      any_of(known->second, [](const Parameter &each) { return each.isPromotable; }))
    return false;
  if (!givesBody(symbol))
    return true;
  return functions[id].instructions <=
             (copies ? question.rules.largeWeight : mostShownInstructions) &&
         all_of(symbol.references(), [&](SymbolId used) {
           return sharing[used] != Sharing::Tied || functions[used].canLeave;
         });
}

/// Callees are examined first. The functions of a cycle stay together, but their callers are free.
void CalleePolicy::examine(ArrayRef<SymbolId> cycle) {
  for (SymbolId id : cycle)
    functions[id].isSelfContained = true;
  bool allAre = all_of(cycle, [&](SymbolId id) { return isSelfContained(index[id]); });
  for (SymbolId id : cycle)
    functions[id].isSelfContained = allAre;

  SymbolId id = cycle.front();
  if (!allAre || cycle.size() > 1 || is_contained(index[id].calls, id))
    return;
  Function &function = functions[id];
  function.instructions = index[id].instructions;
  for (SymbolId callee : index[id].calls)
    if (givesBody(index[callee]))
      function.instructions =
          std::min<uint64_t>(function.instructions + functions[callee].instructions, UINT32_MAX);
  function.canLeave = sharing[id] == Sharing::Tied && canLeave(id);
}

Sharing CalleePolicy::choose(SymbolId id) const {
  const Symbol &symbol = index[id];
  const Function &function = functions[id];
  bool isSmall =
      symbol.isLocal() && !symbol.isNoInline && function.instructions <= mostCopiedInstructions;
  size_t fewest = !symbol.isLocal() ? 0 : symbol.isNoInline || isSmall ? 2 : manyOwners;
  if (!function.canLeave || (!function.mustLeave && function.owners.size() < fewest))
    return sharing[id];
  if (copies || isSmall)
    return Sharing::Copied;
  return symbol.isNoInline ? Sharing::Called : Sharing::Inlinable;
}

/// Callers are decided first.
void CalleePolicy::decide(SymbolId id) {
  sharing[id] = choose(id);
  Symbols &owners = functions[id].owners;
  bool isSpread = sharing[id] == Sharing::Copied || sharing[id] == Sharing::Inlinable;
  if (sharing[id] != Sharing::Copied && (owners.size() != 1 || isSharedCallee(sharing[id])))
    owners = {id};
  for (SymbolId callee : index[id].calls) {
    functions[callee].mustLeave |= isSpread;
    Symbols &theirs = functions[callee].owners;
    for (SymbolId owner : owners)
      if (callee != id && theirs.size() < manyOwners && !is_contained(theirs, owner))
        theirs.push_back(owner);
  }
}

void CalleePolicy::run() {
  Graph calls(index.symbols.size());
  for (SymbolId id : index.ids())
    calls[id].needs = index[id].calls;
  Components components = findComponents(calls);
  for (ArrayRef<SymbolId> rest = components.order; !rest.empty();) {
    size_t size = 1;
    while (size < rest.size() &&
           components.of[rest[rest.size() - size - 1]] == components.of[rest.back()])
      ++size;
    examine(rest.take_back(size));
    rest = rest.drop_back(size);
  }
  for (SymbolId id : components.order)
    if (sharing[id] != Sharing::Dead && index[id].hasBody())
      decide(id);
}

} // namespace

void untieCallees(const CalleeQuestion &question, std::vector<Sharing> &sharing) {
  CalleePolicy(question, sharing).run();
}

} // namespace kerf
