// One `assert` in a header makes every kernel call `__assert_fail`, and would make the program one
// group. But across a call that is not inlined, the optimizer carries little: the callee's
// attributes go up, and what all callers have in common goes down. Tasks can carry both, so such a
// callee gets a group of its own, which is compiled before its callers. A function that only a
// table reaches tells its callers no more than the registers that it needs.
//
//   kernel a -> @fail <- kernel b            three groups
//   kernel c -> @table -> @first, @second    three groups
//   kernel d -> @sum (uses LDS) <- kernel e  two groups, each with a copy: a kernel lays out the
//                                            LDS of its callees
//
// A toolchain that cannot compile against summaries gets only the copies.

#include "plan/SharedCallees.h"

#include "index/Graph.h"

using namespace llvm;

namespace kerf {
namespace {

/// The inliner takes the last call of a local function at any size, so it must see all the calls
/// if they are fewer than this.
constexpr size_t manyOwners = 4;
/// This is twice what AMDGPU's inliner takes of a function that is not handed its caller's stack.
constexpr uint64_t mostInlinedInstructions = 1100;

class CalleePolicy {
public:
  CalleePolicy(const CalleeQuestion &question, std::vector<Sharing> &sharing);

  void run();

private:
  struct Function {
    /// Neither it nor its callees need anything that only a kernel's own module can settle.
    bool isSelfContained = false;
    /// Some function calls it by name.
    bool isCalled = false;
    /// This is what becomes of it if it leaves its callers. It is `Tied` if it cannot.
    Sharing apart = Sharing::Tied;
    /// A function that several groups have a copy of refers to it, so it cannot stay tied.
    bool mustLeave = false;
    /// This counts what a copy would have of it and of its callees.
    uint64_t instructions = 0;
    /// These are the kernels and shared callees that it would be tied to, up to `manyOwners`.
    Symbols owners;
  };

  bool isSelfContained(const Symbol &symbol) const;
  bool staysOutOfLine(SymbolId id) const;
  bool canBeCalled(SymbolId id) const;
  bool canBeCopied(SymbolId id) const;
  void examine(ArrayRef<SymbolId> cycle);
  Sharing choose(SymbolId id) const;
  void decide(SymbolId id);

  const CalleeQuestion &question;
  const Index &index;
  std::vector<Sharing> &sharing;
  std::vector<Function> functions;
  /// The functions whose address is taken are enough work to be worth groups of their own.
  bool hasLargeTables = false;
};

CalleePolicy::CalleePolicy(const CalleeQuestion &question, std::vector<Sharing> &sharing)
    : question(question), index(question.index), sharing(sharing), functions(sharing.size()) {
  TiedPiece addressed;
  for (SymbolId id : index.ids()) {
    if (sharing[id] == Sharing::Dead)
      continue;
    for (SymbolId callee : index[id].calls)
      functions[callee].isCalled = true;
    if (question.candidates[id] && index[id].isCallable() && index[id].addressTaken)
      addressed.add(index, id);
  }
  hasLargeTables = addressed.weight() >= question.rules.largeWeight;
}

/// A kernel's LDS covers its callees', and its registers cover the targets of an indirect call. An
/// undefined symbol must fail the link only if the optimizer keeps its user.
bool CalleePolicy::isSelfContained(const Symbol &symbol) const {
  constexpr unsigned gds = 2;
  auto isSettledElsewhere = [&](SymbolId used) {
    SymbolId variable = index.variableBehind(used);
    return !index[used].isDefinition ||
           (variable != noSymbol && !isLaidOutLds(index[variable], question.target) &&
            (question.target.isPerPiece(index[variable]) || index[variable].addressSpace == gds));
  };
  return symbol.isCallable() && symbol.isDefinedForLinker() && !symbol.hasIndirectCall() &&
         symbol.looseCalls.empty() && none_of(symbol.addresses, isSettledElsewhere) &&
         all_of(symbol.calls, [&](SymbolId callee) { return functions[callee].isSelfContained; });
}

/// Returns whether the whole module's optimizer would leave the function's calls as they are.
bool CalleePolicy::staysOutOfLine(SymbolId id) const {
  const Symbol &symbol = index[id];
  auto known = question.parameters.find(id);
  auto anyParameter = [&](bool Parameter::*property) {
    return known != question.parameters.end() && any_of(known->second, std::mem_fn(property));
  };
  // Without promotion the caller would need scratch memory for the argument.
  if (symbol.isLocal() && !symbol.addressTaken && anyParameter(&Parameter::isPromotable))
    return false;
  return symbol.isNoInline ||
         (symbol.instructions > mostInlinedInstructions && !anyParameter(&Parameter::mayBeStack));
}

bool CalleePolicy::canBeCalled(SymbolId id) const {
  const Symbol &symbol = index[id];
  return question.rules.untying == Untying::BySummaries && functions[id].isSelfContained &&
         (symbol.isLocal() || symbol.linkage == Linkage::External) && !symbol.calledLoosely &&
         !symbol.hasUnusualParameters && isPlainName(symbol.name) &&
         (!symbol.addressTaken ||
          (hasLargeTables && !binary_search(question.rules.foundCallees, id))) &&
         (!functions[id].isCalled || staysOutOfLine(id));
}

bool CalleePolicy::canBeCopied(SymbolId id) const {
  const Symbol &symbol = index[id];
  return symbol.isCallable() && symbol.isLocal() && !symbol.escapes() &&
         functions[id].instructions <= question.rules.largeWeight &&
         none_of(symbol.calls, [&](SymbolId callee) { return index[callee].isEntryPoint(); }) &&
         all_of(symbol.references(), [&](SymbolId used) {
           return sharing[used] != Sharing::Tied || functions[used].apart != Sharing::Tied;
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
  if (cycle.size() > 1 || is_contained(index[id].calls, id))
    return;
  Function &function = functions[id];
  function.instructions = index[id].instructions;
  for (SymbolId callee : index[id].calls)
    if (functions[callee].apart != Sharing::Called)
      function.instructions =
          std::min<uint64_t>(function.instructions + functions[callee].instructions, UINT32_MAX);
  if (sharing[id] == Sharing::Tied && question.candidates[id] && !index[id].name.empty())
    function.apart = canBeCalled(id)   ? Sharing::Called
                     : canBeCopied(id) ? Sharing::Copied
                                       : Sharing::Tied;
}

Sharing CalleePolicy::choose(SymbolId id) const {
  const Symbol &symbol = index[id];
  const Function &function = functions[id];
  bool isSmall = function.instructions <= mostCopiedInstructions;
  size_t fewest = symbol.isIndirectTarget() ? 0 : symbol.isNoInline || isSmall ? 2 : manyOwners;
  bool leaves =
      function.apart != Sharing::Tied && (function.mustLeave || function.owners.size() >= fewest);
  return leaves ? function.apart : sharing[id];
}

/// Callers are decided first.
void CalleePolicy::decide(SymbolId id) {
  sharing[id] = choose(id);
  Symbols &owners = functions[id].owners;
  if (sharing[id] != Sharing::Copied && (owners.size() != 1 || isSharedCallee(sharing[id])))
    owners = {id};
  for (SymbolId callee : index[id].calls) {
    functions[callee].mustLeave |= sharing[id] == Sharing::Copied;
    Symbols &theirs = functions[callee].owners;
    for (SymbolId owner : owners)
      if (callee != id && theirs.size() < manyOwners && !is_contained(theirs, owner))
        theirs.push_back(owner);
  }
}

void CalleePolicy::run() {
  Components components = findComponents(graphOfCalls(index));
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
