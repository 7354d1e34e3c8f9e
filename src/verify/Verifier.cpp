#include "verify/Verifier.h"

#include "index/Layout.h"

#include "support/Threads.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace kerf {

/// Returns the global's name without the suffix that promotion or copying added.
std::string Verifier::commonName(const GlobalValue &global) const {
  StringRef name = global.getName();
  name = name.take_front(std::min({name.find(".kerf."), name.find("_kerf_"), name.find(".copy")}));
  // An intrinsic's full name includes the names of its types, which can differ between modules.
  if (auto *function = dyn_cast<Function>(&global); function && function->getIntrinsicID())
    return Intrinsic::getBaseName(function->getIntrinsicID()).str();
  return name.empty() || name.starts_with("__unnamed_") ? "unnamed" : target.externalName(name);
}

Digester Verifier::makeDigester() const {
  return Digester([this](const GlobalValue &global) { return commonName(global); });
}

void Verifier::addLists(const Module &module, Digester &digester, Lists &lists) const {
  for (const GlobalVariable &list : module.globals())
    if (listKindOf(list) != ListKind::None)
      for (const Value *entry : list.getInitializer()->operand_values())
        lists[list.getName().str()].push_back(digester.of(*cast<Constant>(entry)));
}

Verifier::Verifier(NativeProgram &input, const Target &target, bool areImages)
    : input(input), target(target), areImages(areImages) {
  const Index &index = input.index();
  std::vector<hash_code> digests(index.symbols.size());
  cantFail(runThreads(input.threads(), [&](unsigned thread) {
    Digester digester = makeDigester();
    for (SymbolId id : index.ids())
      if (input.readerOf(id) == thread && index[id].isDefinition)
        digests[id] = digester.ofDefinition(input.global(id));
    if (thread == 0)
      addLists(input.module(), digester, inputLists);
    return Error::success();
  }));
  for (SymbolId id : index.ids())
    if (!index[id].isList())
      originals[commonName(input.global(id))].push_back(
          {&index[id], &input.global(id), digests[id]});
}

void Verifier::fault(StringRef file, const Twine &what) {
  faults.push_back((file + ": " + what).str());
}

/// A `linkonce` symbol that another part needs becomes `weak`.
static bool linksAlike(const GlobalValue &original, const GlobalValue &ours) {
  return (ours.getLinkage() == original.getLinkage() ||
          (original.hasLinkOnceLinkage() &&
           ours.getLinkage() == GlobalValue::getWeakLinkage(original.hasLinkOnceODRLinkage()))) &&
         (ours.getVisibility() == original.getVisibility() || !original.hasName());
}

void Verifier::checkDefinition(StringRef file, const GlobalValue &global, Digester &digester) {
  auto found = originals.find(commonName(global));
  if (found == originals.end())
    return fault(file, "defines '" + global.getName() + "', which the input does not have");

  // If several of the input's symbols match, the one that has been seen least is chosen.
  hash_code digest = digester.ofDefinition(global);
  auto rank = [&](const Original &original) {
    return std::tuple(original.digest != digest || !original.symbol->isDefinition,
                      original.symbol->name != global.getName(),
                      global.hasLocalLinkage() ? original.definitions : original.exports);
  };
  Original &original = *std::ranges::min_element(found->second, {}, rank);
  const GlobalValue &theirs = *original.global;
  if (std::get<0>(rank(original)))
    fault(file, "'" + global.getName() + "' differs from the input's");
  if (global.hasAvailableExternallyLinkage()) {
    if (!theirs.hasAvailableExternallyLinkage())
      checkDeclaration(file, global);
    return;
  }

  ++original.definitions;
  if (global.hasLocalLinkage())
    return;
  ++original.exports;
  offered.insert(global.getName());
  if (theirs.hasLocalLinkage() ? !global.hasHiddenVisibility() : !linksAlike(theirs, global))
    fault(file, "'" + global.getName() + "' has another linkage or visibility than in the input");
}

void Verifier::checkDeclaration(StringRef file, const GlobalValue &global) {
  auto found = originals.find(commonName(global));
  auto isUndefined = [](const Original &original) {
    return !original.symbol->isDefinedForLinker();
  };
  if (found == originals.end())
    fault(file, "refers to '" + global.getName() + "', which the input does not have");
  else if (any_of(found->second, isUndefined))
    return;
  else if (areImages)
    fault(file, "refers to '" + global.getName() + "' without defining it");
  else
    needed.try_emplace(global.getName().str(), file);
}

static bool showsOnlySize(const GlobalValue &global) {
  auto *variable = dyn_cast<GlobalVariable>(&global);
  return variable && variable->hasAvailableExternallyLinkage() &&
         variable->isExternallyInitialized() && isa<PoisonValue>(variable->getInitializer());
}

void Verifier::addPart(NativeProgram &part) {
  StringRef file = part.source().name();
  const Module &module = part.module();
  if (module.getTargetTriple() != input.module().getTargetTriple() ||
      module.getDataLayout() != input.module().getDataLayout())
    fault(file, "is for another target than the input");
  hasAssembly |= module.getModuleInlineAsm() == input.module().getModuleInlineAsm();

  Digester digester = makeDigester();
  addLists(module, digester, partLists);
  for (SymbolId id : part.index().ids()) {
    const GlobalValue &global = part.global(id);
    if (global.getName().starts_with(orderFunctionName) && global.isDiscardableIfUnused())
      continue;
    if (global.isDeclaration() || showsOnlySize(global))
      checkDeclaration(file, global);
    else if (listKindOf(global) == ListKind::None)
      checkDefinition(file, global, digester);
  }
}

void Verifier::checkCounts(const Original &original) {
  const Symbol &symbol = *original.symbol;
  // An image has only what its kernels reach. A kernel that runs constructors is no root, because
  // it goes wherever the constructors do.
  bool isRoot = symbol.isKernel() && !symbol.name.starts_with("amdgcn.device.");
  if (!symbol.isDefinedForLinker() || target.isPerPiece(symbol) || (areImages && !isRoot))
    return;

  unsigned count =
      symbol.isLocal() || symbol.isVariable() ? original.definitions : original.exports;
  bool mayRepeat = areImages || (symbol.hasBody() && (symbol.isLocal() || symbol.isInterposable)) ||
                   (symbol.isLocal() && !symbol.holdsState());
  if (count == 0)
    fault(input.source().name(), "'" + symbol.name + "' is defined in no part");
  else if (!mayRepeat ? count > 1 : !areImages && !symbol.isInterposable && original.exports > 1)
    fault(input.source().name(), "'" + symbol.name + "' is defined in " + Twine(count) + " parts");
}

void Verifier::checkLists() {
  for (const auto &[name, entries] : inputLists) {
    const std::vector<hash_code> &found = partLists[name];
    DenseSet<hash_code> distinct(from_range, found);
    bool isOrdered = listKindOf(*input.module().getNamedValue(name)) == ListKind::Constructors;
    if (isOrdered ? found != entries
                  : !all_of(entries, [&](hash_code entry) { return distinct.contains(entry); }))
      fault(input.source().name(), "the parts do not have the entries of " + name);
  }
  for (StringRef name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (!inputLists.contains(name.str()) && !partLists[name.str()].empty())
      fault(input.source().name(), "has no " + name + ", but a part has");
}

std::vector<std::string> Verifier::finish() {
  for (const auto &[name, file] : needed)
    if (!offered.contains(name))
      fault(file, "refers to '" + name + "', which no part offers");
  size_t first = faults.size();
  for (const auto &entry : originals)
    for (const Original &original : entry.second)
      checkCounts(original);
  llvm::sort(drop_begin(faults, first));
  if (!areImages)
    checkLists();
  if (!hasAssembly && !input.module().getModuleInlineAsm().empty())
    fault(input.source().name(), "its assembly is in no part");
  return std::move(faults);
}

} // namespace kerf
