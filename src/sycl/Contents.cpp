// An image holds what its entry points reach, and every variable that the host could ask for by
// name. Two kinds of function are left to the runtime's linker, and only declared: virtual
// functions, and those that another image exports.

#include "sycl/Contents.h"

#include "index/Completeness.h"
#include "sycl/Annotations.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace kerf::sycl {

static std::string printed(const Type &type) {
  std::string text;
  raw_string_ostream(text) << type;
  return text;
}

/// An entry point that nothing outside can reach would only add its imports and requirements to the
/// image, so it is not a root.
static bool isReachableFromOutside(const Function &entry, const Options &options) {
  if (isKernel(entry) || isVirtual(entry))
    return true;
  return options.imageDependencies ? staysExternal(entry, options) : !entry.hasLocalLinkage();
}

ContentsFinder::ContentsFinder(const NativeProgram &program, const Options &options)
    : program(program), index(program.index()), module(program.module()), options(options),
      importable(index.symbols.size()), stamps(index.symbols.size()) {
  findCommonRoots();
  for (SymbolId id : index.ids()) {
    const Function *function = program.definedFunction(id);
    if (!function)
      continue;
    importable[id] = isImportable(*function, options);
    if (function->hasFnAttribute("referenced-indirectly") && !isKernel(*function) &&
        !function->isDiscardableIfUnused() && staysExternal(*function, options))
      indirectTargets[printed(*function->getFunctionType())].push_back(id);
  }
}

void ContentsFinder::findCommonRoots() {
  // The front end lists each device global in llvm.compiler.used only to keep it until the
  // post-link, so those entries are dropped.
  DenseSet<SymbolId> released;
  for (auto [place, entry] : enumerate(index.listEntries)) {
    StringRef list = index[entry.list].name;
    auto *variable = entry.subject == noSymbol
                         ? nullptr
                         : dyn_cast<GlobalVariable>(&program.global(entry.subject));
    if (list == "llvm.compiler.used" && isSpir(module) && variable && isDeviceGlobal(*variable)) {
      released.insert(entry.subject);
    } else if (list != "llvm.used") {
      commonEntries.push_back(place);
      append_range(commonRoots, entry.symbols);
    }
  }
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    bool isErased = released.contains(id) && !symbol.addressTaken;
    if (!symbol.isVariable() || !symbol.isDefinition || isErased ||
        symbol.isDiscardableIfUnused() || symbol.isList())
      continue;
    auto &variable = cast<GlobalVariable>(program.global(id));
    (isDeviceGlobal(variable) && hasImageScope(variable) ? imageScopeRoots : commonRoots)
        .push_back(id);
  }
  append_range(commonRoots, index.assemblySymbols);
}

/// Adds the roots that a module keeps when it is not split, so that it loses only what is dead.
void ContentsFinder::addUnsplitRoots() {
  for (SymbolId id : index.ids()) {
    const GlobalValue &global = program.global(id);
    if (global.isDeclaration())
      continue;
    if (const Comdat *comdat = global.getComdat())
      comdats[comdat->getName()].push_back(id);
    auto *function = dyn_cast<Function>(&global);
    if (!isa<GlobalVariable>(global) && !global.isDiscardableIfUnused() &&
        (!function || (staysExternal(*function, options) && isDefinedHere(id))))
      add(id);
  }
}

bool ContentsFinder::isDefinedHere(SymbolId symbol) const {
  const Function *function = program.definedFunction(symbol);
  if (!function)
    return index[symbol].isDefinition;
  if (binary_search(*category, symbol))
    return true;
  if (isVirtual(*function) && !definesVirtuals)
    return false;
  return !importable[symbol] || options.split == SplitMode::None || category->empty();
}

void ContentsFinder::add(SymbolId symbol) {
  if (std::exchange(stamps[symbol], stamp) != stamp)
    contents.members.push_back(
        {symbol, isDefinedHere(symbol) ? Form::Definition : Form::Declaration});
}

void ContentsFinder::addIndirectTargets(const Function &caller) {
  for (const Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallBase>(&instruction); call && call->isIndirectCall())
      for (SymbolId target : indirectTargets.lookup(printed(*call->getFunctionType())))
        if (isDefinedHere(target))
          add(target);
}

void ContentsFinder::addReferences(SymbolId user) {
  const Symbol &symbol = index[user];
  for (SymbolId used : concat<const SymbolId>(symbol.calls, symbol.addresses))
    add(used);
  if (!indirectTargets.empty() && symbol.hasIndirectCall())
    addIndirectTargets(*program.definedFunction(user));
  for (SymbolId sibling : comdats.lookup(symbol.comdat))
    add(sibling);
}

Expected<PieceLayout> ContentsFinder::find(const Bucket &bucket) {
  const Category &entryPoints = bucket.entryPoints;
  ++stamp;
  category = &entryPoints;
  definesVirtuals = any_of(
      entryPoints, [&](SymbolId entry) { return isVirtual(*program.definedFunction(entry)); });
  contents = {.listEntries = commonEntries,
              .assembly = module.getModuleInlineAsm(),
              .definesOnlyVariablesTypes = !options.irOnly};

  Symbols roots;
  for (SymbolId entry : entryPoints)
    if (isReachableFromOutside(*program.definedFunction(entry), options))
      roots.push_back(entry);
  for (SymbolId root : concat<SymbolId>(roots, commonRoots))
    add(root);
  if (!bucket.lacksImageScope)
    for (SymbolId root : imageScopeRoots)
      add(root);
  if (options.split == SplitMode::None || entryPoints.empty())
    addUnsplitRoots();
  for (size_t next = 0; next < contents.members.size();)
    if (Member member = contents.members[next++]; member.isDefined())
      addReferences(member.symbol);
  llvm::sort(contents.members);
  auto mayImport = [&](SymbolId id) {
    const Function *function = program.definedFunction(id);
    return function && (importable[id] || isVirtual(*function));
  };
  if (Error error = checkImage(index, contents, roots, mayImport))
    return error;
  return std::move(contents);
}

} // namespace kerf::sycl
