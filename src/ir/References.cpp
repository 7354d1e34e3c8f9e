#include "ir/References.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Intrinsics.h"

#include <cstdint>

using namespace llvm;

namespace kerf {
namespace {

// The way that code reads a global decides whether the back end can use the global's value.

enum class Read : uint8_t {
  /// The address is only written through, compared, or handed to another function.
  None,
  /// Memory is read at an offset that is computed as the code runs.
  Indexed,
  /// Memory may be read at an offset that is known when the code is compiled.
  Fixed,
};

bool readsThrough(const Use &use) {
  const User *user = use.getUser();
  // An address that is stored to the stack counts as read, because value numbering can find it
  // again.
  if (auto *store = dyn_cast<StoreInst>(user))
    return use == store->getValueOperand() &&
           isa<AllocaInst>(store->getPointerOperand()->stripInBoundsOffsets());
  // The back end expands intrinsics, memcmp and printf, but never looks into a callee that has a
  // body.
  if (auto *call = dyn_cast<CallBase>(user)) {
    const Function *callee = call->getCalledFunction();
    return callee && callee->isDeclaration();
  }
  return isa<LoadInst>(user);
}

/// Follows an address from `use` to the most revealing read that its function may make through it.
Read findRead(const Use &use) {
  Read found = Read::None;
  SmallVector<std::pair<const Use *, Read>, 8> work = {{&use, Read::Fixed}};
  SmallDenseSet<std::pair<const User *, Read>, 8> seen;
  while (!work.empty() && found != Read::Fixed) {
    auto [at, read] = work.pop_back_val();
    const User *user = at->getUser();
    if (readsThrough(*at))
      found = read;
    if (auto *address = dyn_cast<GetElementPtrInst>(user);
        address && !address->hasAllConstantIndices())
      read = Read::Indexed;
    if (isa<GetElementPtrInst, CastInst, SelectInst, PHINode, FreezeInst>(user) &&
        seen.insert({user, read}).second)
      for (const Use &next : user->uses())
        work.emplace_back(&next, read);
  }
  return found;
}

/// Returns whether the instruction compiles to the same code whatever sizes and values the module's
/// variables have.
bool isBlindToVariables(const Instruction &instruction) {
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return isa<Constant>(store->getPointerOperand());
  return !isa<CallBase>(instruction) && !instruction.mayReadOrWriteMemory();
}

/// Fills in what one symbol refers to.
class SymbolScanner {
public:
  SymbolScanner(GlobalValue &own, Symbol &symbol, Workspace &workspace)
      : own(own), symbol(symbol), workspace(workspace) {}

  void scanCode(Function &function, const Body &body);
  /// Scans an initializer, an alias's target, or a function's personality and prefix.
  void scanOperands();
  void scanAttachments(ArrayRef<MDNode *> nodes);

private:
  auto into(Symbols &symbols) {
    return [this, &symbols](GlobalValue &global) { symbols.push_back(workspace.symbolOf(global)); };
  }
  auto asNeighbour(Reason reason) {
    return [this, reason](GlobalValue &global) {
      if (SymbolId id = workspace.symbolOf(global); id != noSymbol)
        symbol.neighbours.push_back({id, reason});
    };
  }
  void scanUse(Use &use);
  void scanIndirectCall(const CallBase &call);
  void scanConstant(Constant &root, bool isData);
  void scanDifference(ConstantExpr &difference);

  GlobalValue &own;
  Symbol &symbol;
  Workspace &workspace;
};

void SymbolScanner::scanDifference(ConstantExpr &difference) {
  // "X - here" is an ordinary relocation; any other difference must be known to the assembler.
  bool relativeToHere = true;
  forEachGlobal(*difference.getOperand(1),
                [&](GlobalValue &global) { relativeToHere &= &global == &own; });
  if (!relativeToHere)
    forEachGlobal(difference, asNeighbour(Reason::AddressDifference));
}

void SymbolScanner::scanConstant(Constant &root, bool isData) {
  forEachGlobal(root, into(symbol.addresses));
  if (isa<GlobalValue>(root))
    return;
  forEachConstant(root, [&](Constant &constant) {
    if (isa<BlockAddress>(constant))
      forEachGlobal(constant, asNeighbour(Reason::BlockAddress));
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
      forEachGlobal(constant, asNeighbour(Reason::FrameRecovery));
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
      symbol.assembly.emplace_back(assembly->getAsmString());
    return;
  }
  // The back end makes this a direct call, which it can account for only if it has the callee.
  if (auto *load = dyn_cast<LoadInst>(call.getCalledOperand()))
    if (auto *slot = dyn_cast<Constant>(load->getPointerOperand()))
      if (Constant *callee =
              ConstantFoldLoadFromConstPtr(slot, load->getType(), call.getDataLayout()))
        forEachGlobal(*callee, asNeighbour(Reason::CalleeInTable));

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
  for (Value *operand : own.operands())
    if (operand)
      scanConstant(*cast<Constant>(operand), /*isData=*/true);
}

} // namespace

void scanReferences(SymbolId id, Workspace &workspace, Symbol &symbol) {
  GlobalValue &global = workspace.global(id);
  SymbolScanner scanner(global, symbol, workspace);
  auto *object = dyn_cast<GlobalObject>(&global);
  if (auto *function = dyn_cast<Function>(&global); function && !function->isDeclaration()) {
    scanner.scanCode(*function, workspace.body(id));
  } else if (object) {
    SmallVector<std::pair<unsigned, MDNode *>> attachments;
    object->getAllMetadata(attachments);
    scanner.scanAttachments(to_vector(make_second_range(attachments)));
  }
  scanner.scanOperands();
  symbol.isAssociated = object && object->hasMetadata(LLVMContext::MD_associated);
}

} // namespace kerf
