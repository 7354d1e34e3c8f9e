// A private global lives in registers. A volatile one is pinned to particular registers, and must
// be read and written whole, by intrinsics that no optimizer will move.

#include "sycl/esimd/Builtins.h"
#include "sycl/esimd/Stages.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace kerf::sycl::esimd {

void unwrapVectorGlobals(Module &module) {
  for (GlobalVariable *wrapper : to_vector(make_pointer_range(module.globals()))) {
    Type *vector = wrappedVector(wrapper->getValueType());
    if (!vector || vector == wrapper->getValueType() || wrapper->use_empty())
      continue;
    Constant *value = wrapper->hasInitializer() ? wrapper->getInitializer() : nullptr;
    while (value && value->getType() != vector)
      value = value->getAggregateElement(0U);
    auto *bare =
        new GlobalVariable(module, vector, wrapper->isConstant(), wrapper->getLinkage(), value, "",
                           nullptr, wrapper->getThreadLocalMode(), wrapper->getAddressSpace());
    bare->copyAttributesFrom(wrapper);
    bare->setComdat(wrapper->getComdat());
    bare->copyMetadata(wrapper, 0);
    bare->takeName(wrapper);
    wrapper->replaceAllUsesWith(bare);
    wrapper->eraseFromParent();
  }
}

static GlobalVariable *volatileGlobalAt(Value &address) {
  auto *variable = dyn_cast<GlobalVariable>(address.stripPointerCasts());
  return variable && isVolatile(*variable) ? variable : nullptr;
}

static void storeVolatile(IRBuilder<> &builder, Value *value, GlobalVariable *variable) {
  callGenX(builder,
           "vstore" + overloadSuffix(value->getType()) + overloadSuffix(variable->getType()),
           builder.getVoidTy(), {value, variable}, Effect::Any);
}

static void settle(CallInst &call, bool isLoad, GlobalVariable *variable) {
  IRBuilder<> builder(&call);
  Value *address = call.getArgOperand(0);
  if (isLoad && variable)
    call.replaceAllUsesWith(callGenX(
        builder, "vload" + overloadSuffix(call.getType()) + overloadSuffix(variable->getType()),
        call.getType(), variable, Effect::Any));
  else if (isLoad)
    call.replaceAllUsesWith(builder.CreateLoad(call.getType(), address));
  else if (variable)
    storeVolatile(builder, call.getArgOperand(1), variable);
  else
    builder.CreateStore(call.getArgOperand(1), address);
  call.eraseFromParent();
}

static void convertPlainStores(Module &module) {
  for (Function &function : module) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *store = dyn_cast<StoreInst>(&instruction);
      GlobalVariable *variable = store ? volatileGlobalAt(*store->getPointerOperand()) : nullptr;
      if (variable && store->getValueOperand()->getType() == variable->getValueType()) {
        IRBuilder<> builder(store);
        storeVolatile(builder, store->getValueOperand(), variable);
        store->eraseFromParent();
      }
    }
  }
}

Error settleVectorAccesses(Module &module, bool addressesAreKnown) {
  SmallPtrSet<Type *, 4> volatileTypes;
  for (GlobalVariable &variable : make_filter_range(module.globals(), isVolatile))
    volatileTypes.insert(variable.getValueType());

  for (CallInst *call : callsIn(module)) {
    StringRef name = builtinName(*call->getCalledFunction());
    bool isLoad = name == "vload";
    if (!isLoad && name != "vstore")
      continue;
    if (call->arg_size() != (isLoad ? 1 : 2) || !call->getArgOperand(0)->getType()->isPointerTy() ||
        call->getType()->isVoidTy() == isLoad)
      return errorIn(*call->getFunction(), "a call to __esimd_" + name + " has the wrong type");
    Type *vector = isLoad ? call->getType() : call->getArgOperand(1)->getType();
    if (addressesAreKnown)
      settle(*call, isLoad, volatileGlobalAt(*call->getArgOperand(0)));
    else if (!volatileTypes.contains(vector))
      settle(*call, isLoad, nullptr);
  }
  if (addressesAreKnown && !volatileTypes.empty())
    convertPlainStores(module);
  return Error::success();
}

} // namespace kerf::sycl::esimd
