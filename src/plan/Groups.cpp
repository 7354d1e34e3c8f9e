// Divides a program so that the optimizer learns as much from each group as from the whole.
//
// What it learns, it learns of local symbols, by seeing all their uses: that a variable is never
// written, or never read; that LDS can be dropped or split; that an argument is always 4. A split
// that makes such a symbol external loses those facts, and kernels then use other resources. So
// here no use of a local symbol leaves its group, unless there is nothing to learn from the uses:
//
//   kernel a -> @tile (LDS) <- kernel b        one group
//   kernel c -> @table (constant) <- kernel d  two groups; each sees the value
//
// A group's IR then has every fact that bears on its code, and is all that its key needs.

#include "plan/Groups.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace kerf {
namespace {

/// With its callees. The inliner would copy a function of this size anyway.
constexpr uint64_t mostCopiedInstructions = 400;
constexpr uint64_t mostCopiedBytes = 256, mostKnownBytes = 64 << 10;

/// Devirtualization, OpenMP's and stdpar's passes, and the sanitizer's LDS each reason about all
/// kernels at once. Other runtimes than HSA have notes that describe the object as a whole.
std::string reasonForOneGroup(const Module &module) {
  const Triple &triple = module.getTargetTriple();
  if (triple.isAMDGPU() && triple.getOS() != Triple::AMDHSA)
    return "only the HSA runtime's metadata can be merged";
  if (module.getModuleFlag("openmp"))
    return "OpenMP's passes need all kernels";
  for (const Function &function : module) {
    StringRef name = function.getName();
    if (name.starts_with("llvm.type.") || name == "llvm.public.type.test")
      return "devirtualization needs all kernels";
    if (name.starts_with("__hipstdpar_"))
      return "hipstdpar's passes need all kernels";
    if (function.hasFnAttribute(Attribute::SanitizeAddress))
      return "ASan lays out the LDS of all kernels at once";
  }
  return "";
}

bool isList(const Symbol &symbol) { return listKindOf(*symbol.global) != ListKind::None; }

class GroupFormer {
public:
  GroupFormer(NativeProgram &program, const Target &target)
      : program(program), index(program.index()), target(target), main(index.symbols.size()),
        live(main), pinned(main), ties(main + 1), sharing(main, Sharing::Dead) {}

  Grouping formOne();
  Grouping formMany();

private:
  void markLive();
  void pin(SymbolId first, SymbolId second);
  void pinSymbols();
  void pinIndirectCalls();
  Sharing sharingOfVariable(SymbolId id) const;
  void classify();
  void copySmallFunctions();
  void tieUsers();
  Grouping collect();

  NativeProgram &program;
  const Index &index;
  const Target &target;
  /// Stands for what a program has only once.
  SymbolId main;
  /// What is pinned has one definition, in the group that `ties` gives it.
  std::vector<bool> live, pinned;
  IntEqClasses ties;
  std::vector<Sharing> sharing;
};

void GroupFormer::markLive() {
  DenseMap<StringRef, Symbols> comdats;
  std::vector<SymbolId> reached(index.assemblySymbols.begin(), index.assemblySymbols.end());
  for (const ListEntry &entry : index.listEntries)
    append_range(reached, entry.symbols);
  for (SymbolId id : index.ids()) {
    const GlobalValue &global = *index[id].global;
    if (const Comdat *comdat = global.getComdat())
      comdats[comdat->getName()].push_back(id);
    if (!global.isDeclaration() && !global.isDiscardableIfUnused() && !isList(index[id]))
      reached.push_back(id);
  }

  while (!reached.empty()) {
    SymbolId id = reached.back();
    reached.pop_back();
    if (live[id])
      continue;
    live[id] = true;
    for (SymbolId used : referencesOf(index[id]))
      reached.push_back(used);
    // A linker keeps or drops a comdat as a whole.
    if (const Comdat *comdat = index[id].global->getComdat()) {
      for (SymbolId member : std::exchange(comdats[comdat->getName()], {})) {
        reached.push_back(member);
        if (member != id)
          pin(id, member);
      }
    }
  }
}

void GroupFormer::pin(SymbolId first, SymbolId second) {
  auto hasHome = [&](SymbolId id) { return id == main || index[id].isDefinition(); };
  if (!hasHome(first) || !hasHome(second))
    return;
  ties.join(first, second);
  for (SymbolId id : {first, second})
    if (id != main)
      pinned[id] = true;
}

void GroupFormer::pinSymbols() {
  SymbolId printf = program.find("printf");
  StringMap<SymbolId> sections;
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    const GlobalValue &global = *symbol.global;
    if (!live[id] || !symbol.isDefinition())
      continue;
    if (!symbol.listedIn.empty() || symbol.namedInAssembly || global.hasSection())
      pin(id, id);
    // Each object would number unnamed symbols, and OpenCL's formats, from 1.
    if (symbol.needsModuleAssembly || (!global.hasName() && !global.hasLocalLinkage()) ||
        is_contained(symbol.calls, printf))
      pin(id, main);
    for (SymbolId neighbour : symbol.neighbours)
      pin(id, neighbour);
    if (isa<GlobalAlias, GlobalIFunc>(global))
      for (SymbolId aliasee : symbol.addresses)
        pin(id, aliasee);
    else if (cast<GlobalObject>(global).hasMetadata(LLVMContext::MD_associated))
      for (SymbolId associated : symbol.mentions)
        pin(id, associated);
    // Programs walk a named section as an array.
    if (isa<GlobalVariable>(global) && global.hasSection())
      pin(id, sections.try_emplace(global.getSection(), id).first->second);
  }
  for (SymbolId named : index.assemblySymbols)
    pin(named, main);
  for (const ListEntry &entry : index.listEntries) {
    if (entry.kind == ListKind::Used)
      continue;
    for (SymbolId symbol : entry.symbols)
      pin(symbol, main);
    if (SymbolId kernel = program.find(target.kernelOfList(index[entry.list].name()));
        kernel != noSymbol && live[kernel])
      pin(kernel, main);
  }
}

/// A kernel's registers and LDS cover only those targets of its indirect calls that are in its
/// module. A function in another object, and the kernel that runs constructors, may call back.
void GroupFormer::pinIndirectCalls() {
  auto isUnknown = [&](SymbolId callee) { return !index[index.resolve(callee)].definedFunction(); };
  bool hasIndirectCall = any_of(index.listEntries, [](const ListEntry &entry) {
    return entry.kind == ListKind::Constructors;
  });
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (live[id] && (symbol.callsUnknown || !symbol.hintedCalls.empty() ||
                     !symbol.looseCalls.empty() || any_of(symbol.calls, isUnknown))) {
      hasIndirectCall = true;
      pin(id, main);
    }
  }
  for (SymbolId id : index.ids())
    if (const Function *function = index[id].definedFunction();
        hasIndirectCall && live[id] && function && !isEntryPoint(*function) &&
        (index[id].escapes() || !function->hasLocalLinkage()))
      pin(id, main);
}

Sharing GroupFormer::sharingOfVariable(SymbolId id) const {
  const auto &variable = cast<GlobalVariable>(*index[id].global);
  bool isLocal = variable.hasLocalLinkage();
  if (target.isPerPiece(variable) || isWorkGroupMemory(variable) ||
      (!isLocal && (variable.isDiscardableIfUnused() || !variable.hasName())))
    return Sharing::Tied;
  if (!variable.isConstant() || !variable.hasDefinitiveInitializer())
    return isLocal ? Sharing::Tied : Sharing::Declared;

  // A load from a table of addresses may fold into a reference to any of them.
  uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  if (auto references = referencesOf(index[id]);
      references.begin() != references.end() || bytes > mostKnownBytes)
    return Sharing::Tied;
  if (!isLocal)
    return Sharing::KnownValue;
  if (pinned[id])
    return Sharing::Tied;
  if (variable.hasAtLeastLocalUnnamedAddr() && bytes <= mostCopiedBytes)
    return Sharing::Copied;
  // Only AMDGPU's objects pass through kerf's own merge, which makes the symbol local again.
  bool canPromote = variable.getParent()->getTargetTriple().isAMDGPU() && variable.hasName();
  return canPromote ? Sharing::OnDemand : Sharing::Tied;
}

void GroupFormer::classify() {
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    const Function *function = symbol.definedFunction();
    if (!live[id])
      continue;
    // A table of kernels, such as clang makes of those that the host names, ties none of them.
    if (!symbol.isDefinition() || (function && isEntryPoint(*function) && function->hasName() &&
                                   !function->isDiscardableIfUnused()))
      sharing[id] = Sharing::Declared;
    else
      sharing[id] = isa<GlobalVariable>(symbol.global) ? sharingOfVariable(id) : Sharing::Tied;
  }
}

/// Callees first. A function in a cycle refers to one that is still tied, and so stays tied.
void GroupFormer::copySmallFunctions() {
  Graph calls(index.symbols.size());
  for (SymbolId id : index.ids())
    calls[id].needs = index[id].calls;
  std::vector<uint64_t> sizes(calls.size());
  Components components = findComponents(calls);
  for (SymbolId id : reverse(components.order)) {
    const Symbol &symbol = index[id];
    const Function *function = symbol.definedFunction();
    if (!function || !live[id] || pinned[id] || !function->hasLocalLinkage() || symbol.escapes() ||
        function->hasFnAttribute(Attribute::NoInline))
      continue;
    auto isTied = [&](SymbolId used) { return sharing[used] == Sharing::Tied; };
    sizes[id] = symbol.instructions;
    for (SymbolId callee : symbol.calls)
      sizes[id] += sizes[callee];
    if (sizes[id] <= mostCopiedInstructions && none_of(referencesOf(symbol), isTied) &&
        none_of(symbol.calls, [&](SymbolId callee) {
          return sharing[callee] == Sharing::Declared && index[callee].isDefinition();
        }))
      sharing[id] = Sharing::Copied;
  }
}

void GroupFormer::tieUsers() {
  for (SymbolId id : index.ids()) {
    if (!live[id])
      continue;
    for (SymbolId used : referencesOf(index[id]))
      if (sharing[used] == Sharing::Tied)
        ties.join(id, used);
    for (SymbolId callee : index[id].calls)
      if (index[callee].isDefinition() && sharing[callee] != Sharing::Copied)
        ties.join(id, callee);
  }
}

Grouping GroupFormer::collect() {
  ties.compress();
  std::vector<Group> classes(ties.getNumClasses());
  classes[ties[main]].isMain = true;
  for (SymbolId id : index.ids()) {
    if (!index[id].isDefinition() ||
        is_contained({Sharing::Dead, Sharing::Copied, Sharing::OnDemand}, sharing[id]))
      continue;
    Group &group = classes[ties[id]];
    group.symbols.push_back(id);
    group.functions += index[id].definedFunction() != nullptr;
    group.instructions += index[id].instructions;
  }

  Grouping grouping{.sharing = std::move(sharing)};
  for (Group &group : classes) {
    if (group.functions) {
      grouping.groups.push_back(std::move(group));
    } else {
      append_range(grouping.variables.symbols, group.symbols);
      grouping.variables.isMain |= group.isMain;
    }
  }
  llvm::sort(grouping.variables.symbols);
  return grouping;
}

Grouping GroupFormer::formOne() {
  for (SymbolId id : index.ids()) {
    if (!isList(index[id])) {
      sharing[id] = index[id].isDefinition() ? Sharing::Tied : Sharing::Declared;
      pin(id, main);
    }
  }
  return collect();
}

Grouping GroupFormer::formMany() {
  markLive();
  pinSymbols();
  if (target.countsIndirectTargets)
    pinIndirectCalls();
  classify();
  copySmallFunctions();
  tieUsers();
  return collect();
}

} // namespace

Grouping formGroups(NativeProgram &program, const Target &target, bool whole) {
  GroupFormer former(program, target);
  std::string reason = whole ? "" : reasonForOneGroup(program.module());
  Grouping grouping = whole || !reason.empty() ? former.formOne() : former.formMany();
  grouping.reasonForOneGroup = std::move(reason);
  return grouping;
}

void internalize(NativeProgram &program) {
  const Index &index = program.index();
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    const GlobalValue &original = *symbol.global;
    if (original.isDeclarationForLinker() || original.hasLocalLinkage() || isList(symbol))
      continue;
    // The runtime finds a kernel by its descriptor, which is never hidden.
    const Function *function = symbol.definedFunction();
    bool isNeeded = (function && isEntryPoint(*function)) || symbol.namedInAssembly ||
                    is_contained(index.assemblySymbols, id) || index.isInList(id, ListKind::Used);
    bool becomesLocal =
        !isNeeded && (original.hasHiddenVisibility() || original.canBeOmittedFromSymbolTable());
    for (unsigned thread = 0; thread < program.threads(); ++thread) {
      GlobalValue &global = program.workspace(thread).global(id);
      if (becomesLocal)
        global.setLinkage(GlobalValue::InternalLinkage);
      else if (global.hasLinkOnceLinkage())
        global.setLinkage(GlobalValue::getWeakLinkage(global.hasLinkOnceODRLinkage()));
    }
  }
}

} // namespace kerf
