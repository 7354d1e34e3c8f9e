#include "plan/GroupLayout.h"

#include "index/Completeness.h"
#include "index/ShownVariables.h"
#include "ir/Extract.h"
#include "ir/Order.h"
#include "target/amdgpu/MergeObjects.h"

using namespace llvm;

namespace kerf {

GroupExtractor::GroupExtractor(NativeProgram &program, const Target &target,
                               const Grouping &grouping, bool willBeMerged)
    : program(program), index(program.index()), target(target), grouping(grouping),
      willBeMerged(willBeMerged), homes(index.symbols.size()), addedTo(homes.size()),
      usedElsewhere(homes.size()) {
  for (const Group &group : grouping.groups)
    for (SymbolId id : group.symbols)
      homes[id] = &group;
  for (SymbolId id : grouping.variables.symbols)
    homes[id] = &grouping.variables;

  StringRef privatePrefix = program.module().getDataLayout().getPrivateGlobalPrefix();
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (grouping.sharing[id] == Sharing::Dead)
      continue;
    for (SymbolId used : referencesOf(symbol))
      if (homes[used] != homes[id] && isa<GlobalVariable>(index[used].global))
        usedElsewhere[used] = true;

    const Function *function = symbol.definedFunction();
    if (willBeMerged && symbol.global->hasLocalLinkage() && !symbol.namedInAssembly &&
        !(function && isEntryPoint(*function)) && !symbol.name().starts_with("llvm.") &&
        !symbol.global->hasSection())
      renamable.insert(symbol.name());
    if (grouping.sharing[id] == Sharing::Copied)
      copied.insert(symbol.name());
    if (grouping.sharing[id] == Sharing::OnDemand) {
      layout.promoted[id] = symbol.name();
      StringRef name = GlobalValue::dropLLVMManglingEscape(symbol.name());
      promotedLocals[name] =
          ((symbol.global->hasPrivateLinkage() ? privatePrefix : "") + name).str();
    }
  }

  program.forgetBuildNumbers();
  program.forgetTypeNames();
}

PieceLayout GroupExtractor::layOut(const Group &group, ArrayRef<SymbolId> demanded) {
  bool isVariables = &group == &grouping.variables;
  PieceLayout part{.describesConstants = isVariables};
  auto add = [&](SymbolId id) {
    if (std::exchange(addedTo[id], &group) == &group)
      return;
    Sharing sharing = grouping.sharing[id];
    // The optimizer may drop an exported variable that it sees no use of.
    if (homes[id] == &group || (sharing == Sharing::OnDemand && isVariables))
      part.members.push_back({id, Form::Definition, usedElsewhere[id] || !homes[id]});
    else if (sharing == Sharing::Copied)
      part.members.push_back({id, Form::Repeat});
    else
      part.members.push_back(
          {id, sharing == Sharing::Declared ? Form::Declaration : Form::KnownValue});
  };
  auto addEntry = [&](uint32_t entry) {
    part.listEntries.push_back(entry);
    for_each(index.listEntries[entry].symbols, add);
  };

  for (SymbolId id : concat<const SymbolId>(group.symbols, demanded)) {
    add(id);
    for (uint32_t entry : index[id].listedIn)
      if (index.listEntries[entry].kind == ListKind::Used)
        addEntry(entry);
  }
  if (group.isMain)
    for (auto [place, entry] : enumerate(index.listEntries))
      if (entry.kind != ListKind::Used)
        addEntry(place);
  for (size_t next = 0; next < part.members.size();) {
    if (Member member = part.members[next++]; member.isDefined()) {
      for_each(referencesOf(index[member.symbol]), add);
      if (!index[member.symbol].assembly.empty())
        part.assembly = index.repeatableAssembly;
    }
  }

  if (group.isMain)
    part.assembly = program.module().getModuleInlineAsm();
  if (!isVariables)
    append_range(part.omittedMetadata, objectMetadata);
  // The grouping has already decided which values are shown.
  if (target.seesVariables)
    showVariables(part, index, [](SymbolId) { return false; });
  llvm::sort(part.members);
  llvm::sort(part.listEntries);
  return part;
}

UnitModule GroupExtractor::finish(Module &module, const Group &group) const {
  module.setSourceFileName("");
  for (NamedMDNode &list : module.named_metadata()) {
    // A kernel needs to know that there is a printf table, but not what is in it.
    if (list.getName() == target.uniqueMetadataName && !group.isMain)
      list.clearOperands();
    else if (list.getName() != target.uniqueMetadataName &&
             !is_contained(objectMetadata, list.getName()))
      removeRepeatedEntries(list);
  }
  auto isRenamable = [&](const GlobalValue &global) {
    return renamable.contains(global.getName());
  };
  // The order of the group's own functions bears on inlining and on the registers of a cycle, and
  // that of a named section's variables is the program's to see.
  auto mayMove = [&](const GlobalObject &object) {
    return (isa<Function>(object) ? copied : renamable).contains(object.getName()) &&
           !object.hasSection();
  };
  sortByFirstUse(module, mayMove);
  for (GlobalObject &object : module.global_objects())
    if (object.hasLocalLinkage() && object.hasComdat() &&
        object.getComdat()->getUsers().size() == 1)
      leaveComdat(object, willBeMerged);

  UnitModule unit;
  unit.renumber(module, isRenamable);
  raw_string_ostream stream(unit.request.bitcode);
  writeModule(module, /*asText=*/false, stream);
  return unit;
}

Expected<std::vector<UnitModule>> GroupExtractor::extractGroups() {
  for (const Group &group : grouping.groups)
    layout.pieces.push_back(layOut(group));
  // Which constants are demanded is not known yet, so the check sees them all defined.
  layout.pieces.push_back(layOut(grouping.variables, to_vector(make_first_range(layout.promoted))));
  if (Error error = checkLinkedPieces(index, layout))
    return error;
  for (Member member : layout.pieces.back().members)
    addedTo[member.symbol] = nullptr;
  layout.pieces.pop_back();

  std::vector<UnitModule> modules(layout.pieces.size());
  if (Error error =
          extractPieces(program, layout, DebugInfo::Used, [&](size_t part, Module &module) {
            modules[part] = finish(module, grouping.groups[part]);
            return Error::success();
          }))
    return error;
  return modules;
}

Expected<UnitModule> GroupExtractor::extractVariables(ArrayRef<std::string> needed) {
  StringSet<> names(from_range, needed);
  Symbols demanded;
  for (const auto &[id, name] : layout.promoted)
    if (names.contains(GlobalValue::dropLLVMManglingEscape(name)))
      demanded.push_back(id);
  normalize(demanded);
  layout.pieces = {layOut(grouping.variables, demanded)};

  UnitModule unit;
  if (Error error = extractPieces(program, layout, DebugInfo::Used, [&](size_t, Module &module) {
        unit = finish(module, grouping.variables);
        return Error::success();
      }))
    return error;
  return unit;
}

} // namespace kerf
