// From a plan, which places functions, to parts that link.
//
//   1. Each group of tied symbols gets a home: where its functions are, else beside its first user.
//   2. Each part takes its homed symbols, copies of the other functions that the plan gave it, and
//      declarations of all else that those refer to.
//   3. A local symbol that some part declares is promoted.

#include "plan/Parts.h"

#include "index/CycleOrder.h"
#include "index/Escapes.h"
#include "index/ShownVariables.h"
#include "plan/Promotion.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr uint32_t noPart = UINT32_MAX;

auto symbolsNamedBy(const Symbol &symbol) {
  return concat<const SymbolId>(symbol.calls, symbol.addresses, symbol.mentions);
}

class Linker {
public:
  Linker(const NativeProgram &program, const Target &target, const Ties &ties,
         const CallGraph &graph, const Plan &plan, const LinkOptions &options)
      : program(program), index(program.index()), target(target), ties(ties), graph(graph),
        plan(plan), options(options), homes(ties.groupCount(), noPart),
        groupMembers(ties.groupCount()), plannedIn(graph.nodes.size(), noPart),
        addedTo(index.symbols.size(), noPart), copiedTo(index.symbols.size(), noPart),
        crosses(index.symbols.size()) {}

  Layout run();

private:
  uint32_t &homeOf(SymbolId symbol) { return homes[ties.groupOf(symbol)]; }
  bool isFunction(NodeId node) const { return graph.nodes[node].isFunction; }
  bool mayDeclare(SymbolId id) const;
  void enter(uint32_t part);

  void houseFunctions();
  void houseReferences(uint32_t part, std::vector<SymbolId> users);
  void houseTheRest();

  void add(SymbolId symbol, Form form);
  void addEntry(uint32_t entry);
  void addCallee(SymbolId callee);
  void addAddress(SymbolId id);
  void addReferences(Member member);
  PieceLayout fill(uint32_t part, ArrayRef<SymbolId> residents);

  const NativeProgram &program;
  const Index &index;
  const Target &target;
  const Ties &ties;
  const CallGraph &graph;
  const Plan &plan;
  const LinkOptions &options;

  std::vector<uint32_t> homes;
  std::vector<SmallVector<SymbolId, 1>> groupMembers;

  /// The part in hand, and for each node or symbol the last part that it was seen in.
  uint32_t current = noPart;
  PieceLayout contents;
  std::vector<uint32_t> plannedIn, addedTo, copiedTo;
  /// Whether some part declares the symbol.
  std::vector<bool> crosses;
};

bool Linker::mayDeclare(SymbolId id) const {
  bool keepsLocals = options.preserveLocals || !options.externalizeAddressTaken;
  return !index[id].isDefinition() ||
         (ties.hasHome(id) && !(keepsLocals && index[id].global->hasLocalLinkage()));
}

void Linker::enter(uint32_t part) {
  current = part;
  for (NodeId node : plan.parts[part].nodes)
    plannedIn[node] = part;
}

void Linker::houseFunctions() {
  // Where its address is needed, a local function may be able to stay local.
  for (uint32_t part : seq<uint32_t>(plan.parts.size())) {
    enter(part);
    for (NodeId user :
         make_filter_range(plan.parts[part].nodes, [&](NodeId node) { return isFunction(node); }))
      for (SymbolId used : index[user].addresses)
        if (NodeId holder = graph.holders[ties.groupOf(used)];
            holder != CallGraph::noNode && plannedIn[holder] == part && homeOf(used) == noPart)
          homeOf(used) = part;
  }

  std::vector<uint32_t> firstPart(graph.nodes.size(), noPart);
  for (uint32_t part : reverse(seq<uint32_t>(plan.parts.size())))
    for (NodeId node : plan.parts[part].nodes)
      firstPart[node] = part;
  for (auto [home, holder] : zip_equal(homes, graph.holders))
    if (home == noPart && holder != CallGraph::noNode)
      home = firstPart[holder];
}

void Linker::houseReferences(uint32_t part, std::vector<SymbolId> users) {
  while (!users.empty()) {
    SymbolId user = users.back();
    users.pop_back();
    for (SymbolId used : symbolsNamedBy(index[user])) {
      if (ties.hasHome(used) && homeOf(used) == noPart) {
        homeOf(used) = part;
        append_range(users, groupMembers[ties.groupOf(used)]);
      }
    }
  }
}

void Linker::houseTheRest() {
  if (!options.likeLlvm) {
    for (auto [part, planned] : enumerate(plan.parts)) {
      std::vector<SymbolId> functions;
      copy_if(planned.nodes, std::back_inserter(functions),
              [&](NodeId node) { return isFunction(node); });
      houseReferences(part, std::move(functions));
    }
  }
  // A table goes to the local functions that it lists, if they are to stay local.
  if (!options.likeLlvm || !options.externalizeAddressTaken)
    for (SymbolId id : index.ids())
      for (SymbolId used : index[id].addresses)
        if (homeOf(id) == noPart && isFunction(used) && index[used].global->hasLocalLinkage())
          homeOf(id) = homeOf(used);
  std::ranges::replace(homes, noPart, 0);
}

void Linker::add(SymbolId symbol, Form form) {
  uint32_t &seen = (form == Form::PrivateCopy ? copiedTo : addedTo)[symbol];
  if (std::exchange(seen, current) != current)
    contents.members.push_back({symbol, form});
}

void Linker::addAddress(SymbolId id) {
  if (addedTo[id] == current)
    return;
  const Symbol &symbol = index[id];
  auto *variable = dyn_cast<GlobalVariable>(symbol.global);
  if (variable && symbol.isDefinition() && !ties.hasHome(id)) {
    add(id, Form::Repeat);
    return;
  }
  add(id, Form::Declaration);
}

void Linker::addCallee(SymbolId callee) {
  bool isAtHome = ties.hasHome(callee) && homeOf(callee) == current;
  if (isAtHome || copiedTo[callee] == current)
    return;
  SymbolId function = index.resolve(callee);
  if (function != callee && plannedIn[function] == current &&
      !index[callee].global->isInterposable())
    add(callee, Form::PrivateCopy);
  else
    addAddress(callee);
}

void Linker::addEntry(uint32_t entry) {
  contents.listEntries.push_back(entry);
  for (SymbolId symbol : index.listEntries[entry].symbols)
    addAddress(symbol);
}

void Linker::addReferences(Member member) {
  const Symbol &symbol = index[member.symbol];
  if (member.form == Form::PrivateCopy && isa<GlobalAlias>(symbol.global)) {
    addCallee(symbol.addresses.front());
    return;
  }
  if (member.isDefined()) {
    for (SymbolId callee : symbol.calls)
      addCallee(callee);
    for (SymbolId used : symbol.addresses)
      addAddress(used);
    // Nothing can hold the address of the others, so naming one is no reason to promote it.
    for (SymbolId named : symbol.mentions)
      if (!isFunction(named) || isIndirectTarget(index[named]))
        addAddress(named);
  }

  if (member.form == Form::Definition || !ties.hasHome(member.symbol))
    for (uint32_t entry : symbol.listedIn)
      if (index.listEntries[entry].kind != ListKind::Constructors)
        addEntry(entry);
}

PieceLayout Linker::fill(uint32_t part, ArrayRef<SymbolId> residents) {
  enter(part);
  contents = {.describesConstants = part == 0};
  for (SymbolId symbol : residents)
    add(symbol, Form::Definition);
  for (NodeId node : plan.parts[part].nodes) {
    if (!isFunction(node) || addedTo[node] == part)
      continue;
    // Calls must reach whichever definition the linker chooses, so a weak one keeps its name.
    bool isReplaceable = index[node].global->isInterposable() || !ties.hasHome(node);
    add(node, isReplaceable ? Form::Repeat : Form::PrivateCopy);
  }
  for (auto [place, entry] : enumerate(index.listEntries))
    if (entry.kind == ListKind::Constructors && homeOf(entry.list) == part)
      addEntry(place);

  bool hasAssembly = homes[ties.assemblyGroup()] == part;
  contents.assembly =
      hasAssembly ? program.module().getModuleInlineAsm() : index.repeatableAssembly;
  if (hasAssembly)
    for (SymbolId named : index.assemblySymbols)
      addAddress(named);
  if (homes[ties.metadataGroup()] != part)
    contents.omittedMetadata.push_back(target.uniqueMetadataName);

  for (size_t next = 0; next < contents.members.size();)
    addReferences(contents.members[next++]);
  if (target.seesVariables)
    showVariables(contents, index, [&](SymbolId id) { return mayDeclare(id); });
  for (Member member : contents.members)
    if (!member.isDefined() && ties.hasHome(member.symbol))
      crosses[member.symbol] = true;
  llvm::sort(contents.members);
  llvm::sort(contents.listEntries);
  return std::move(contents);
}

Layout Linker::run() {
  for (SymbolId id : index.ids())
    if (ties.hasHome(id))
      groupMembers[ties.groupOf(id)].push_back(id);
  houseFunctions();
  houseTheRest();

  std::vector<std::vector<SymbolId>> residents(plan.parts.size());
  for (auto [home, members] : zip_equal(homes, groupMembers))
    append_range(residents[home], members);
  Layout layout;
  for (auto [part, symbols] : enumerate(residents))
    layout.pieces.push_back(fill(part, symbols));

  promote(layout, crosses, program, target, ties, options);
  for (PieceLayout &part : layout.pieces)
    markEscapes(part, layout, index, target);
  if (target.countsIndirectTargets)
    keepCycleOrder(layout, index);
  return layout;
}

} // namespace

Layout layOutLinkable(const NativeProgram &program, const Target &target, const Ties &ties,
                      const CallGraph &graph, const Plan &plan, const LinkOptions &options) {
  return Linker(program, target, ties, graph, plan, options).run();
}

} // namespace kerf
