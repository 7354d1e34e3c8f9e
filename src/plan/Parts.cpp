// This turns a plan, which places functions, into parts that link:
//
//   1. Each set of tied symbols gets a home: where its functions are, or else beside its first
//   user.
//   2. Each part takes the symbols whose home it is, copies of the other functions that the plan
//      gave it, and declarations of all else that those refer to.
//   3. A local symbol that some part declares is promoted.

#include "plan/Parts.h"

#include "index/EmissionOrder.h"
#include "index/LayoutBuilder.h"
#include "plan/CallGraph.h"
#include "plan/PartTies.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {
namespace {

// A local symbol that another part needs becomes external and hidden. It then shares a namespace
// with every object in the link, where a second module may have a `static int count` too. So its
// name gains a mark of the module: `count.kerf.1f3a9c0b7d2e4a68`.

/// No two modules of a link have the same strong definitions, and editing a function leaves their
/// names alone. A module with none is known by its contents.
std::string moduleMark(const Program &program) {
  std::string names;
  for (const Symbol &symbol : program.index().symbols)
    if (symbol.isDefinition && symbol.linkage == Linkage::External && symbol.comdat.empty())
      (names += symbol.name) += '\0';
  StringRef identity = names.empty() ? program.bytes() : StringRef(names);
  return ".kerf." + utohexstr(xxh3_64bits(identity), /*LowerCase=*/true);
}

/// Fills in the names and linkages that must change, for each part to reach what it declares.
void promote(Layout &layout, const Program &program, const Target &target, const PartTies &ties,
             const LinkOptions &options) {
  const Index &index = program.index();
  std::vector<bool> crosses(index.symbols.size());
  for (const PieceLayout &part : layout.pieces)
    for (Member member : part.members)
      if (!member.isDefined())
        crosses[member.symbol] = true;

  std::string mark = options.likeLlvm ? "" : moduleMark(program);
  StringRef unnamed = options.likeLlvm ? "__llvmsplit_unnamed" : "unnamed";
  StringSet<> taken;
  unsigned collisions = 0;
  layout.givenNames = nameUnnamedSymbols(index);

  // Functions get the plainer names, as in LLVM.
  SmallVector<SymbolId> order = to_vector(index.ids());
  std::ranges::stable_partition(order, [&](SymbolId id) { return index[id].isFunction(); });
  for (SymbolId id : order) {
    const Symbol &symbol = index[id];
    if (!ties.hasHome(id))
      continue;
    if (crosses[id] && symbol.isLinkOnce())
      layout.weakened.insert(id);

    bool needed = symbol.isLocal() && crosses[id];
    bool wanted = options.likeLlvm && isExternalizedByLlvm(index, id, options);
    if (!needed && (!wanted || symbol.namedInAssembly))
      continue;

    StringRef original = symbol.name.empty() ? unnamed : StringRef(symbol.name);
    std::string name =
        symbol.namedInAssembly ? original.str() : target.externalName(original + mark);
    auto isTaken = [&] {
      SymbolId owner = index.find(name);
      return (owner != noSymbol && owner != id) || !taken.insert(name).second;
    };
    while (isTaken())
      name = target.externalName(original + mark + "." + utostr(++collisions));
    layout.promoted[id] = std::move(name);
  }
}

constexpr uint32_t noPart = UINT32_MAX;

class PartPolicy {
public:
  PartPolicy(const Program &program, const Target &target, const PartTies &ties,
             const CallGraph &graph, const Plan &plan, const LinkOptions &options)
      : program(program), index(program.index()), target(target), ties(ties), graph(graph),
        plan(plan), options(options), homes(ties.setCount(), noPart), setMembers(ties.setCount()),
        plannedIn(graph.nodes.size(), noPart) {}

  Layout layOut();

private:
  uint32_t &homeOf(SymbolId symbol) { return homes[ties.setOf(symbol)]; }
  bool isFunction(NodeId node) const { return graph.nodes[node].isFunction; }

  void enter(uint32_t part);
  void houseFunctions();
  void houseReferences(uint32_t part, std::vector<SymbolId> users);
  void houseTheRest();

  Form formOf(SymbolId id) const;
  Form formOfCallee(SymbolId callee);
  LayoutRules rules();
  PieceLayout startPart(ArrayRef<SymbolId> residents);

  const Program &program;
  const Index &index;
  const Target &target;
  const PartTies &ties;
  const CallGraph &graph;
  const Plan &plan;
  const LinkOptions &options;

  /// These two are indexed by set.
  std::vector<uint32_t> homes;
  std::vector<SmallVector<SymbolId, 1>> setMembers;

  /// This is the part in hand. `plannedIn` has for each node the last part entered that plans it.
  uint32_t current = noPart;
  std::vector<uint32_t> plannedIn;
};

void PartPolicy::enter(uint32_t part) {
  current = part;
  for (NodeId node : plan.parts[part].nodes)
    plannedIn[node] = part;
}

void PartPolicy::houseFunctions() {
  // A local function whose home is where its address is needed may be able to stay local.
  for (uint32_t part : seq<uint32_t>(plan.parts.size())) {
    enter(part);
    for (NodeId user :
         make_filter_range(plan.parts[part].nodes, [&](NodeId node) { return isFunction(node); }))
      for (SymbolId used : index[user].addresses)
        if (NodeId holder = graph.holders[ties.setOf(used)];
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

void PartPolicy::houseReferences(uint32_t part, std::vector<SymbolId> users) {
  while (!users.empty()) {
    const Symbol &user = index[users.back()];
    users.pop_back();
    for (SymbolId used : concat<const SymbolId>(user.calls, user.addresses, user.mentions)) {
      if (ties.hasHome(used) && homeOf(used) == noPart) {
        homeOf(used) = part;
        append_range(users, setMembers[ties.setOf(used)]);
      }
    }
  }
}

void PartPolicy::houseTheRest() {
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
        if (homeOf(id) == noPart && isFunction(used) && index[used].isLocal())
          homeOf(id) = homeOf(used);
  std::ranges::replace(homes, noPart, 0);
}

/// The part starts with all that it defines, so only what it lacks is asked about.
Form PartPolicy::formOf(SymbolId id) const {
  bool isRepeated = index[id].isVariable() && index[id].isDefinition && !ties.hasHome(id);
  return isRepeated ? Form::Repeat : Form::Declaration;
}

Form PartPolicy::formOfCallee(SymbolId callee) {
  if (ties.hasHome(callee) && homeOf(callee) == current)
    return Form::Definition;
  SymbolId function = index.resolve(callee);
  if (plannedIn[function] != current || !isFunction(function))
    return formOf(callee);
  // Calls must reach whichever definition the linker chooses, so a weak one keeps its name.
  if (index[callee].isInterposable || !ties.hasHome(callee))
    return callee == function ? Form::Repeat : formOf(callee);
  return Form::PrivateCopy;
}

LayoutRules PartPolicy::rules() {
  LayoutRules rules{
      .formOf = [this](SymbolId id) { return formOf(id); },
      .formOfCallee = [this](SymbolId id) { return formOfCallee(id); },
      // Nothing can hold the address of other functions, so naming one is no reason to promote it.
      .addsMention =
          [this](SymbolId id) { return !isFunction(id) || index[id].isIndirectTarget(); },
      .bringsEntries =
          [this](Member member, ListKind kind) {
            return kind != ListKind::Constructors &&
                   (member.form == Form::Definition || !ties.hasHome(member.symbol));
          }};
  if (target.seesVariables)
    rules.mayDeclare = [this](SymbolId id) {
      bool keepsLocals = options.preserveLocals || !options.externalizeAddressTaken;
      return !index[id].isDefinition || (ties.hasHome(id) && !(keepsLocals && index[id].isLocal()));
    };
  return rules;
}

PieceLayout PartPolicy::startPart(ArrayRef<SymbolId> residents) {
  PieceLayout part{.assembly = index.repeatableAssembly, .describesConstants = current == 0};
  for (SymbolId symbol : residents)
    part.members.push_back({symbol, Form::Definition});
  for (NodeId node : plan.parts[current].nodes)
    if (isFunction(node))
      part.members.push_back({node, formOfCallee(node)});
  part.listEntries = findListEntries(index, [&](const ListEntry &entry) {
    return entry.kind == ListKind::Constructors && homeOf(entry.list) == current;
  });
  if (homeOf(printfTableOf(index)) != current)
    part.omittedMetadata.push_back(printfTableName);
  return part;
}

Layout PartPolicy::layOut() {
  for (SymbolId id : index.ids())
    if (ties.hasHome(id))
      setMembers[ties.setOf(id)].push_back(id);
  houseFunctions();
  houseTheRest();

  std::vector<std::vector<SymbolId>> residents(plan.parts.size());
  for (auto [home, members] : zip_equal(homes, setMembers))
    append_range(residents[home], members);

  Layout layout;
  LayoutBuilder builder(index, rules());
  std::ranges::fill(plannedIn, noPart);
  for (auto [part, symbols] : enumerate(residents)) {
    enter(part);
    layout.pieces.push_back(
        builder.complete(startPart(symbols), homeOf(assemblyOf(index)) == part));
  }
  promote(layout, program, target, ties, options);
  for (PieceLayout &part : layout.pieces)
    markEscapes(part, layout, index, target);
  if (target.countsCallees)
    keepCycleOrder(layout, index);
  return layout;
}

} // namespace

Layout layOutParts(const Program &program, const Target &target, const PartTies &ties,
                   const CallGraph &graph, const Plan &plan, const LinkOptions &options) {
  return PartPolicy(program, target, ties, graph, plan, options).layOut();
}

} // namespace kerf
