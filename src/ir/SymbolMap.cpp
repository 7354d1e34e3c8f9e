#include "ir/SymbolMap.h"

#include "ir/Body.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {

static GlobalObject &createLike(const GlobalValue &input, Module &piece) {
  if (auto *type = dyn_cast<FunctionType>(input.getValueType()))
    return *Function::Create(type, GlobalValue::ExternalLinkage, input.getAddressSpace(),
                             input.getName(), &piece);
  return *new GlobalVariable(piece, input.getValueType(), /*isConstant=*/false,
                             GlobalValue::ExternalLinkage, nullptr, input.getName(), nullptr,
                             input.getThreadLocalMode(), input.getAddressSpace());
}

GlobalObject &createEmptyObject(const GlobalObject &input, Module &piece) {
  GlobalObject &object = createLike(input, piece);
  if (auto *variable = dyn_cast<GlobalVariable>(&object)) {
    variable->copyAttributesFrom(cast<GlobalVariable>(&input));
    variable->setConstant(cast<GlobalVariable>(input).isConstant());
    return object;
  }
  auto &function = cast<Function>(object);
  function.copyAttributesFrom(cast<Function>(&input));
  function.setPersonalityFn(nullptr);
  function.setPrefixData(nullptr);
  function.setPrologueData(nullptr);
  return function;
}

/// Declares an alias or ifunc as a function or variable, since neither has declarations of its own.
static GlobalObject &declareIndirect(const GlobalValue &input, Module &piece) {
  GlobalObject &object = createLike(input, piece);
  object.setVisibility(input.getVisibility());
  object.setDSOLocal(input.isDSOLocal());
  object.setUnnamedAddr(input.getUnnamedAddr());
  // Optimizers delete a call whose convention differs from its callee's.
  auto *target =
      isa<GlobalAlias>(input) ? dyn_cast_or_null<Function>(input.getAliaseeObject()) : nullptr;
  if (auto *function = dyn_cast<Function>(&object); function && target)
    function->setCallingConv(target->getCallingConv());
  return object;
}

GlobalObject &declare(const GlobalValue &input, Module &piece) {
  if (!isa<Function, GlobalVariable>(input))
    return declareIndirect(input, piece);

  GlobalObject &object = createEmptyObject(cast<GlobalObject>(input), piece);
  if (input.isDeclaration()) {
    object.setLinkage(input.getLinkage());
    object.copyMetadata(cast<GlobalObject>(&input), 0);
    return object;
  }
  if (object.hasDLLExportStorageClass())
    object.setDLLStorageClass(GlobalValue::DefaultStorageClass);
  // Code that sees a definition may count on more than the type's own alignment.
  if (auto *variable = dyn_cast<GlobalVariable>(&object); variable && !variable->getAlign())
    if (Align known = input.getPointerAlignment(piece.getDataLayout());
        known > variable->getPointerAlignment(piece.getDataLayout()))
      variable->setAlignment(known);
  return object;
}

GlobalObject &declareWithSize(const GlobalValue &input, Module &piece) {
  auto &variable = cast<GlobalVariable>(declare(input, piece));
  auto &whole = *cast<GlobalVariable>(input.getAliaseeObject());
  if (auto *alias = dyn_cast<GlobalAlias>(&input)) {
    const DataLayout &layout = piece.getDataLayout();
    APInt offset(layout.getIndexTypeSizeInBits(alias->getType()), 0);
    alias->getAliasee()->stripAndAccumulateConstantOffsets(layout, offset,
                                                           /*AllowNonInbounds=*/true);
    variable.setAlignment(
        commonAlignment(whole.getPointerAlignment(layout), offset.getZExtValue()));
    variable.setConstant(whole.isConstant());
  }
  // LLVM's `getObjectSize` trusts only a variable with an initializer.
  variable.replaceInitializer(PoisonValue::get(whole.getValueType()));
  variable.setExternallyInitialized(true);
  // The back end would turn a variable in the section of kernel handles into a definition.
  variable.setSection("");
  return variable;
}

void SymbolMap::add(const GlobalValue &input, GlobalValue &ours) {
  Entry &entry = entries[&input];
  entry.address = &ours;
  if (!entry.callee)
    entry.callee = &ours;
}

void SymbolMap::addCopy(const GlobalValue &input, GlobalValue &copy) {
  Entry &entry = entries[&input];
  entry.callee = &copy;
  if (!entry.address)
    entry.address = &copy;
}

SymbolMap::Entry SymbolMap::entry(GlobalValue &input) {
  Entry &entry = entries[&input];
  if (!entry.address) {
    entry.address = entry.callee = &declare(input, piece);
    auto *function = dyn_cast<Function>(&input);
    if (!missing && !(function && function->isIntrinsic()))
      missing = &input;
  }
  return entry;
}

Value *SymbolMap::materialize(Value *value) {
  if (auto *global = dyn_cast<GlobalValue>(value))
    return entry(*global).address;
  // A block keeps its address when its function's body moves.
  return isa<BlockAddress>(value) ? value : nullptr;
}

GlobalValue &SymbolMap::callee(GlobalValue &input) { return *entry(input).callee; }

Constant &SymbolMap::constant(Constant &input) {
  if (auto *global = dyn_cast<GlobalValue>(&input))
    return *entry(*global).address;
  return mayContainGlobal(input) ? *mapper.mapConstant(input) : input;
}

Constant *SymbolMap::constantIfPresent(Constant &input) {
  bool present = true;
  forEachGlobal(
      input, [&](GlobalValue &global) { present &= global.getParent() == &piece || find(global); });
  return present ? &constant(input) : nullptr;
}

} // namespace kerf
