#include "plan/UnitLayout.h"

#include "index/Completeness.h"
#include "index/EmissionOrder.h"
#include "index/ShownVariables.h"
#include "ir/Extract.h"
#include "ir/Names.h"
#include "ir/Order.h"
#include "target/amdgpu/MergeObjects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr uint32_t noUnit = UINT32_MAX;

class UnitExtractor {
public:
  UnitExtractor(NativeProgram &program, const Target &target, ArrayRef<Unit> units,
                bool willBeMerged)
      : program(program), index(program.index()), target(target), units(units),
        willBeMerged(willBeMerged), homes(index.symbols.size(), noUnit),
        addedTo(index.symbols.size(), noUnit) {}

  Expected<UnitModules> run();

private:
  void promoteLocals();
  std::string nameOf(SymbolId id) const;
  PieceLayout layOut(uint32_t number);
  void describe(uint32_t number);
  void finish(uint32_t number, Module &module);
  Error extract(ArrayRef<uint32_t> numbers, DebugInfo debugInfo);

  NativeProgram &program;
  const Index &index;
  const Target &target;
  ArrayRef<Unit> units;
  bool willBeMerged;

  std::vector<uint32_t> homes, addedTo;
  Layout layout;
  std::vector<PieceLayout> contents;
  UnitModules result;
  /// These two are by name, since symbols cannot be looked at during extraction.
  std::vector<std::vector<std::string>> functionOrders;
  StringSet<> renamable;
};

void UnitExtractor::promoteLocals() {
  std::vector<bool> crosses(index.symbols.size());
  for (SymbolId id : index.ids())
    if (homes[id] != noUnit)
      for (SymbolId used : concat<const SymbolId>(index[id].addresses, index[id].mentions))
        crosses[used] = crosses[used] || homes[used] != homes[id];

  std::vector<bool> isCalledFromOutside(index.symbols.size()),
      isAssembledWithCaller(crosses.size());
  for (SymbolId id : index.ids())
    if (homes[id] != noUnit)
      for (SymbolId callee : index[id].calls)
        if (homes[callee] != homes[id])
          isCalledFromOutside[callee] = true;
  for (auto [caller, callee] : target.callsAssembledTogether(index))
    isAssembledWithCaller[callee] = true;
  layout.givenNames = nameUnnamedSymbols(index);
  StringRef privatePrefix = program.module().getDataLayout().getPrivateGlobalPrefix();
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    auto *variable = dyn_cast<GlobalVariable>(symbol.global);
    const Function *function = symbol.definedFunction();
    // A kernel's linkage goes into its descriptor's. Most other symbols are promoted even if no
    // other unit needs them, so that a new use changes no key.
    bool prefersLocal = (variable && isWorkGroupMemory(*variable)) || isAssembledWithCaller[id];
    bool staysLocal = (function && isKernel(*function)) ||
                      (prefersLocal && !crosses[id] && !isCalledFromOutside[id]);
    if (homes[id] == noUnit || staysLocal || !symbol.global->hasLocalLinkage())
      continue;
    std::string original = GlobalValue::dropLLVMManglingEscape(symbol.name()).str();
    std::string stem = original.empty() ? "__unnamed" : original;
    auto isFree = [&](StringRef name) {
      SymbolId owner = program.find(name);
      return (owner == noSymbol || owner == id) && !result.locals.contains(name);
    };
    std::string name = target.externalName(stem);
    for (size_t number = result.locals.size(); !isFree(name); ++number)
      name = target.externalName(stem + "." + utostr(number));

    if (willBeMerged && !(function && isEntryPoint(*function)) && !symbol.namedInAssembly)
      renamable.insert(name);
    StringRef prefix = symbol.global->hasPrivateLinkage() ? privatePrefix : "";
    result.locals[name] = prefix.str() + stem;
    layout.promoted[id] = std::move(name);
  }
}

std::string UnitExtractor::nameOf(SymbolId id) const {
  for (const auto *names : {&layout.promoted, &layout.givenNames})
    if (auto found = names->find(id); found != names->end())
      return found->second;
  return index[id].name().str();
}

PieceLayout UnitExtractor::layOut(uint32_t number) {
  const Unit &unit = units[number];
  PieceLayout part;
  auto add = [&](SymbolId id) {
    if (std::exchange(addedTo[id], number) == number)
      return;
    Form form = homes[id] == number                    ? Form::Definition
                : isRepeatedInUnits(index[id], target) ? Form::Repeat

                                                       : Form::Declaration;
    part.members.push_back({id, form});
  };
  auto addEntry = [&](uint32_t entry) {
    part.listEntries.push_back(entry);
    for_each(index.listEntries[entry].symbols, add);
  };

  for (SymbolId id : unit.symbols) {
    add(id);
    for (uint32_t entry : index[id].listedIn)
      if (index.listEntries[entry].kind == ListKind::Used)
        addEntry(entry);
  }
  if (unit.hasData) {
    part.assembly = program.module().getModuleInlineAsm();
    for (auto [place, entry] : enumerate(index.listEntries)) {
      if (entry.kind != ListKind::Constructors)
        continue;
      addEntry(place);
      // The back end would otherwise make this kernel again.
      if (SymbolId kernel = program.find(target.kernelOfList(index[entry.list].name()));
          kernel != noSymbol)
        add(kernel);
    }
  } else {
    if (any_of(unit.symbols, [&](SymbolId id) { return !index[id].assembly.empty(); }))
      part.assembly = index.repeatableAssembly;
    append_range(part.omittedMetadata, objectMetadata);
  }

  for (size_t next = 0; next < part.members.size();) {
    if (Member member = part.members[next++]; member.isDefined()) {
      const Symbol &symbol = index[member.symbol];
      for (SymbolId callee : symbol.calls)
        add(index.resolve(callee));
      for_each(concat<const SymbolId>(symbol.calls, symbol.addresses, symbol.mentions), add);
    }
  }
  if (target.seesVariables)
    showVariables(part, index, [&](SymbolId id) {
      auto *variable = dyn_cast<GlobalVariable>(index[id].global);
      return !index[id].isDefinition() ||
             (homes[id] != noUnit && !(variable && isWorkGroupMemory(*variable)));
    });
  llvm::sort(part.members);
  llvm::sort(part.listEntries);
  return part;
}

void UnitExtractor::describe(uint32_t number) {
  TaskRequest &request = result.modules[number].request;
  Symbols called;
  for (SymbolId id : units[number].symbols) {
    const Symbol &symbol = index[id];
    const Function *function = symbol.definedFunction();
    if (!function)
      continue;
    if (!nameOf(id).empty())
      functionOrders[number].push_back(nameOf(id));
    if (!target.countsIndirectTargets)
      continue;
    append_range(called, symbol.calls);
    if (function->hasLocalLinkage() && function->doesNotRecurse() &&
        function->isDefinitionExact() && !symbol.escapes() && !symbol.aliased &&
        !symbol.tailCalled && !isEntryPoint(*function))
      request.savingNothing.push_back(nameOf(id));
  }

  normalize(called);
  Symbols callees;
  for (SymbolId named : called) {
    SymbolId callee = index.resolve(named);
    if (!index[callee].definedFunction() || homes[callee] == number || homes[callee] == noUnit)
      continue;
    callees.push_back(callee);
    if (named != callee)
      request.aliases.insert(request.aliases.end(), {nameOf(named), nameOf(callee)});
  }
  normalize(callees);
  for (SymbolId callee : callees)
    request.callees.push_back({nameOf(callee), ""});
}

void UnitExtractor::finish(uint32_t number, Module &module) {
  UnitModule &unit = result.modules[number];
  module.setSourceFileName("");
  for (const std::string &name : reverse(functionOrders[number]))
    module.getFunctionList().splice(module.begin(), module.getFunctionList(),
                                    module.getFunction(name)->getIterator());
  for (GlobalObject &object : module.global_objects())
    leaveComdat(object, willBeMerged);
  for (NamedMDNode &list : module.named_metadata()) {
    // A kernel needs to know that there is a printf table, but not what is in it.
    if (list.getName() == target.uniqueMetadataName && !units[number].hasData)
      list.clearOperands();
    else if (!units[number].hasData)
      removeRepeatedEntries(list);
  }

  unit.renumber(module,
                [&](const GlobalValue &global) { return renamable.contains(global.getName()); });
  StringMap<StringRef> after;
  for (const auto &[ours, programs] : unit.programNames)
    after[programs] = ours;
  auto rename = [&](std::string &name) {
    if (auto found = after.find(name); found != after.end())
      name = found->second;
  };
  for (Summary &callee : unit.request.callees)
    rename(callee.function);
  for_each(concat<std::string>(unit.request.aliases, unit.request.savingNothing), rename);

  raw_string_ostream stream(unit.request.bitcode);
  writeModule(module, /*asText=*/false, stream);
}

Error UnitExtractor::extract(ArrayRef<uint32_t> numbers, DebugInfo debugInfo) {
  layout.pieces.clear();
  for (uint32_t number : numbers)
    layout.pieces.push_back(std::move(contents[number]));
  return extractPieces(program, layout, debugInfo, [&](size_t part, Module &module) {
    finish(numbers[part], module);
    return Error::success();
  });
}

Expected<UnitModules> UnitExtractor::run() {
  std::vector<uint32_t> withData, others;
  for (auto [number, unit] : enumerate(units)) {
    (unit.hasData ? withData : others).push_back(number);
    for (SymbolId id : unit.symbols)
      homes[id] = number;
  }
  promoteLocals();
  result.modules.resize(units.size());
  functionOrders.resize(units.size());
  for (uint32_t number : seq<uint32_t>(units.size()))
    describe(number);
  for (uint32_t number : seq<uint32_t>(units.size()))
    layout.pieces.push_back(layOut(number));
  if (Error error = checkLinkedPieces(index, layout))
    return error;
  contents = std::move(layout.pieces);

  // One unit has the compile units' lists. It goes first, as pruning empties them.
  program.forgetBuildNumbers();
  if (Error error = extract(withData, DebugInfo::Full))
    return error;
  if (Error error = extract(others, DebugInfo::Used))
    return error;
  return std::move(result);
}

} // namespace

void UnitModule::renumber(Module &module, function_ref<bool(const GlobalValue &)> isRenamable) {
  if (hasAssembly(module))
    return;
  SmallVector<GlobalValue *> globals;
  SmallVector<std::string> before;
  for (GlobalValue &global : module.global_values()) {
    if (isRenamable(global)) {
      globals.push_back(&global);
      before.push_back(global.getName().str());
    }
  }
  kerf::renumber(globals);
  for (auto [global, name] : zip_equal(globals, before))
    programNames[global->getName()] = name;
}

std::string UnitModule::withProgramNames(StringRef message) const {
  // LLVM quotes names.
  SmallVector<StringRef> pieces(split(message, '\''));
  for (size_t quoted = 1; quoted < pieces.size(); quoted += 2)
    pieces[quoted] = programName(pieces[quoted]);
  return join(pieces, "'");
}

Expected<UnitModules> extractUnits(NativeProgram &program, const Target &target,
                                   ArrayRef<Unit> units, bool willBeMerged) {
  return UnitExtractor(program, target, units, willBeMerged).run();
}

} // namespace kerf
