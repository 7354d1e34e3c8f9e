#include "ir/Indexer.h"

#include "index/Assembly.h"
#include "ir/Reads.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace kerf {

void normalize(Symbols &symbols) {
  llvm::sort(symbols);
  symbols.erase(llvm::unique(symbols), symbols.end());
  if (!symbols.empty() && symbols.back() == noSymbol)
    symbols.pop_back();
}

namespace {

/// Fills in what one symbol refers to.
class SymbolScanner {
public:
  SymbolScanner(Symbol &symbol, Workspace &workspace) : symbol(symbol), workspace(workspace) {}

  void scanCode(Function &function, const Body &body);
  /// An initializer, an alias's target, or a function's personality and prefix.
  void scanOperands();
  void scanAttachments(ArrayRef<MDNode *> nodes);

private:
  auto into(Symbols &symbols) {
    return [this, &symbols](GlobalValue &global) { symbols.push_back(workspace.symbolOf(global)); };
  }
  void scanUse(Use &use);
  void scanIndirectCall(const CallBase &call);
  void scanConstant(Constant &root, bool isData);
  void scanDifference(ConstantExpr &difference);

  Symbol &symbol;
  Workspace &workspace;
};

void SymbolScanner::scanDifference(ConstantExpr &difference) {
  // "X - here" is an ordinary relocation; any other difference must be known to the assembler.
  bool relativeToHere = true;
  forEachGlobal(*difference.getOperand(1),
                [&](GlobalValue &global) { relativeToHere &= &global == symbol.global; });
  if (!relativeToHere)
    forEachGlobal(difference, into(symbol.neighbours));
}

void SymbolScanner::scanConstant(Constant &root, bool isData) {
  forEachGlobal(root, into(symbol.addresses));
  if (isa<GlobalValue>(root))
    return;
  forEachConstant(root, [&](Constant &constant) {
    if (isa<BlockAddress>(constant))
      forEachGlobal(constant, into(symbol.neighbours));
    else if (auto *expression = dyn_cast<ConstantExpr>(&constant))
      if (isData && expression->getOpcode() == Instruction::Sub)
        scanDifference(*expression);
  });
}

void SymbolScanner::scanUse(Use &use) {
  auto *call = dyn_cast<CallBase>(use.getUser());
  auto *callee = dyn_cast<GlobalValue>(use);
  if (!call || !callee || !call->isCallee(&use)) {
    Constant &constant = *constantIn(*use);
    scanConstant(constant, /*isData=*/false);
    if (call && call->getIntrinsicID() == Intrinsic::localrecover)
      forEachGlobal(constant, into(symbol.neighbours));
    if (Read read = findRead(use); read != Read::None)
      forEachGlobal(constant, into(read == Read::Fixed ? symbol.loads : symbol.indexedLoads));
    return;
  }

  SymbolId id = workspace.symbolOf(*callee);
  if (id == noSymbol)
    return;
  symbol.calls.push_back(id);
  symbol.inlinesCalls |= !callee->isDeclaration() && call->hasFnAttr(Attribute::AlwaysInline);
  if (call->isTailCall())
    symbol.tailCalls.push_back(id);
  if (!call->getCalledFunction())
    symbol.looseCalls.push_back(id);
  else
    symbol.callOrder.push_back(id);
}

void SymbolScanner::scanIndirectCall(const CallBase &call) {
  if (auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
    if (!StringRef(assembly->getAsmString()).empty())
      symbol.assembly.push_back(assembly->getAsmString());
    return;
  }
  // The back end makes this a direct call, which it can account for only if it has the callee.
  if (auto *load = dyn_cast<LoadInst>(call.getCalledOperand()))
    if (auto *slot = dyn_cast<Constant>(load->getPointerOperand()))
      if (Constant *callee =
              ConstantFoldLoadFromConstPtr(slot, load->getType(), call.getDataLayout()))
        forEachGlobal(*callee, into(symbol.neighbours));

  const MDNode *targets = call.getMetadata(LLVMContext::MD_callees);
  auto isFunction = [](const MDOperand &target) {
    return mdconst::dyn_extract_or_null<Function>(target) != nullptr;
  };
  if (targets && all_of(targets->operands(), isFunction))
    forEachGlobal(*targets, into(symbol.hintedCalls));
  else
    symbol.callsUnknown = true;
}

void SymbolScanner::scanCode(Function &function, const Body &body) {
  symbol.instructions = body.instructions;
  for (Use *use : body.globalUses)
    scanUse(*use);
  for (Instruction &instruction : instructions(function)) {
    if (auto *call = dyn_cast<CallBase>(&instruction))
      if (!isa<GlobalValue>(call->getCalledOperand()))
        scanIndirectCall(*call);
    symbol.accessesMemory = symbol.accessesMemory || !isBlindToVariables(instruction);
  }
  scanAttachments(body.metadata);
}

void SymbolScanner::scanAttachments(ArrayRef<MDNode *> nodes) {
  for (const MDNode *node : nodes)
    if (isa<MDTuple>(node))
      forEachGlobal(*node, into(symbol.mentions));
}

void SymbolScanner::scanOperands() {
  for (Value *operand : symbol.global->operands())
    if (operand)
      scanConstant(*cast<Constant>(operand), /*isData=*/true);
  for (Symbols *symbols :
       {&symbol.calls, &symbol.tailCalls, &symbol.looseCalls, &symbol.loads, &symbol.indexedLoads,
        &symbol.hintedCalls, &symbol.addresses, &symbol.mentions, &symbol.neighbours})
    normalize(*symbols);
}

} // namespace

bool isKernel(const Function &function) {
  return is_contained(
      {CallingConv::SPIR_KERNEL, CallingConv::AMDGPU_KERNEL, CallingConv::PTX_Kernel},
      function.getCallingConv());
}

ListKind listKindOf(const GlobalValue &global) {
  if (!global.hasAppendingLinkage() || global.isDeclaration())
    return ListKind::None;
  return StringSwitch<ListKind>(global.getName())
      .Case("llvm.used", ListKind::Used)
      .Case("llvm.compiler.used", ListKind::Used)
      .Case("llvm.global_ctors", ListKind::Constructors)
      .Case("llvm.global_dtors", ListKind::Constructors)
      .Case("llvm.global.annotations", ListKind::Annotations)
      .Default(ListKind::None);
}

SymbolId Index::resolve(SymbolId symbol) const {
  SymbolId at = symbol;
  while (auto *alias = dyn_cast<GlobalAlias>(symbols[at].global)) {
    if (!isa<GlobalValue>(alias->getAliasee()))
      return symbol;
    at = symbols[at].addresses.front();
  }
  return isa<Function>(symbols[at].global) ? at : symbol;
}

bool Index::isInList(SymbolId symbol, ListKind kind) const {
  return any_of(symbols[symbol].listedIn,
                [&](uint32_t entry) { return listEntries[entry].kind == kind; });
}

void Indexer::addFunction(SymbolId function, Workspace &workspace, unsigned thread) {
  Symbol &symbol = index.symbols[function];
  symbol.global = &workspace.global(function);
  symbol.thread = thread;
  SymbolScanner scanner(symbol, workspace);
  scanner.scanCode(cast<Function>(*symbol.global), workspace.body(function));
  scanner.scanOperands();
}

void Indexer::addList(SymbolId list, Workspace &workspace) {
  auto &variable = cast<GlobalVariable>(workspace.global(list));
  ListKind kind = listKindOf(variable);
  for (auto [position, operand] : enumerate(variable.getInitializer()->operands())) {
    auto *value = cast<Constant>(operand);
    ListEntry entry{list, static_cast<uint32_t>(position), kind, noSymbol, {}};
    forEachGlobal(
        *value, [&](GlobalValue &global) { entry.symbols.push_back(workspace.symbolOf(global)); });
    normalize(entry.symbols);

    if (kind != ListKind::Used)
      value = value->getAggregateElement(kind == ListKind::Constructors ? 1U : 0U);
    if (auto *subject = value ? dyn_cast<GlobalValue>(value->stripPointerCasts()) : nullptr)
      entry.subject = workspace.symbolOf(*subject);
    if (entry.subject != noSymbol)
      index.symbols[entry.subject].listedIn.push_back(index.listEntries.size());
    index.listEntries.push_back(std::move(entry));
  }
}

/// An entry such as `!{ptr @kernel, !"uses", ptr @texture}` belongs to its first global.
void Indexer::addNamedMetadata(Workspace &workspace) {
  for (const NamedMDNode &named : workspace.module().named_metadata()) {
    for (const MDNode *entry : named.operands()) {
      Symbols symbols;
      forEachGlobal(*entry, [&](GlobalValue &global) {
        if (SymbolId symbol = workspace.symbolOf(global); symbol != noSymbol)
          symbols.push_back(symbol);
      });
      if (symbols.size() > 1) {
        Symbols &mentions = index.symbols[symbols.front()].mentions;
        append_range(mentions, drop_begin(symbols));
        normalize(mentions);
      }
    }
  }
}

void Indexer::markUses() {
  auto mark = [&](ArrayRef<SymbolId> symbols, bool Symbol::*flag) {
    for (SymbolId symbol : symbols)
      index.symbols[symbol].*flag = true;
  };
  for (const ListEntry &entry : index.listEntries)
    if (entry.kind != ListKind::Used)
      mark(entry.symbols, &Symbol::addressTaken);
  // An alias of a function is only another name for it: the loop after this one speaks for those.
  for (SymbolId id : index.ids()) {
    mark(index[id].tailCalls, &Symbol::tailCalled);
    mark(index[id].looseCalls, &Symbol::calledLoosely);

    if (index.resolve(id) == id)
      mark(index[id].addresses, &Symbol::addressTaken);
  }
  for (SymbolId id : index.ids()) {
    if (SymbolId target = index.resolve(id); target != id) {
      const Symbol &alias = index[id];
      Symbol &function = index.symbols[target];
      function.addressTaken |=
          alias.addressTaken || !alias.global->hasInternalLinkage() || !alias.listedIn.empty();
      function.aliased = true;
      function.tailCalled |= alias.tailCalled;
    }
  }
}

void Indexer::keepNamesTogether() {
  // By symbol: the variable that it is, or is an alias of.
  std::vector<SymbolId> variables(index.symbols.size(), noSymbol);
  for (SymbolId id : index.ids()) {
    SymbolId at = id;
    while (isa<GlobalAlias>(index[at].global) && index[at].addresses.size() == 1)
      at = index[at].addresses.front();
    if (at != id && isa<GlobalVariable>(index[at].global))
      variables[id] = variables[at] = at;
  }

  for (Symbol &symbol : index.symbols) {
    SmallDenseMap<SymbolId, SymbolId> firstNames;
    for (SymbolId used : concat<SymbolId>(symbol.addresses, symbol.calls)) {
      // A kernel's name is in the metadata, and so it cannot be renamed to become external.
      if (const Function *function = index[used].definedFunction();
          function && function->hasLocalLinkage() && isKernel(*function))
        symbol.neighbours.push_back(used);
      if (variables[used] == noSymbol || !symbol.definedFunction())
        continue;
      // Alias analysis takes two declarations for two objects, and a declared alias has no value.
      bool isSecondName = !firstNames.try_emplace(variables[used], used).second;
      bool hidesValue = variables[used] != used && binary_search(symbol.loads, used) &&
                        cast<GlobalVariable>(index[variables[used]].global)->isConstant();
      if (isSecondName || hidesValue)
        symbol.neighbours.push_back(variables[used]);
    }
    normalize(symbol.neighbours);
  }
}

Index Indexer::finish(Workspace &workspace) {
  for (SymbolId id : index.ids()) {
    Symbol &symbol = index.symbols[id];
    if (symbol.global)
      continue;
    symbol.global = &workspace.global(id);
    if (listKindOf(*symbol.global) != ListKind::None) {
      addList(id, workspace);
      continue;
    }
    SymbolScanner scanner(symbol, workspace);
    if (auto *object = dyn_cast<GlobalObject>(symbol.global)) {
      SmallVector<std::pair<unsigned, MDNode *>> attachments;
      object->getAllMetadata(attachments);
      scanner.scanAttachments(to_vector(make_second_range(attachments)));
    }
    scanner.scanOperands();
  }
  addNamedMetadata(workspace);
  markUses();
  keepNamesTogether();
  // After the uses: the back end does not see these either.
  addAssemblyReferences(index, workspace);
  return std::move(index);
}

} // namespace kerf
