// SPIR-V reaches an element of a cooperative matrix only from a pointer to the matrix itself, and
// takes a matrix's layout only as a constant. But C++ wraps the matrix in a struct, and unoptimized
// code computes the layout in a call. This file undoes both.

#include "sycl/Matrices.h"

#include "sycl/Annotations.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

bool isAccessChain(const Function &function) {
  return unscopedName(function) == "__spirv_AccessChain";
}

bool isLayoutConversion(const Function &function) {
  return function.getName().contains("joint_matrix_layout_to_spv");
}

bool isMatrix(const Type *type) {
  auto *opaque = dyn_cast<TargetExtType>(type);
  return opaque && opaque->getName() == "spirv.CooperativeMatrixKHR";
}

bool isWrapper(const Type *type) {
  return type->isStructTy() && type->getStructNumElements() == 1 &&
         isMatrix(type->getStructElementType(0));
}

/// Returns `type` with bare matrices in place of their wrappers, or null if it is neither a wrapper
/// nor an array of them.
Type *unwrap(Type *type) {
  if (isWrapper(type))
    return type->getStructElementType(0);
  Type *element = type->isArrayTy() ? unwrap(type->getArrayElementType()) : nullptr;
  return element ? ArrayType::get(element, type->getArrayNumElements()) : nullptr;
}

SmallVector<CallInst *> callsTo(Function &function) {
  SmallVector<CallInst *> calls;
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallInst>(user))
      if (call->getCalledFunction() == &function && !call->arg_empty())
        calls.push_back(call);
  return calls;
}

void rewriteAccess(CallInst &call) {
  if (call.use_empty()) {
    call.eraseFromParent();
    return;
  }
  // A typed GEP of the element would contradict the type that the translator gives the call.
  if (auto *user = dyn_cast<GetElementPtrInst>(call.user_back());
      user && call.hasOneUse() && user->hasAllZeroIndices()) {
    user->replaceAllUsesWith(&call);
    user->eraseFromParent();
  }

  Value *pointer = call.getArgOperand(0);
  auto *slot = dyn_cast<AllocaInst>(getUnderlyingObject(pointer, /*MaxLookup=*/0));
  if (!slot)
    return;
  if (Type *bare = unwrap(slot->getAllocatedType()))
    slot->setAllocatedType(bare);

  while (auto *cast = dyn_cast<AddrSpaceCastInst>(pointer))
    pointer = cast->getPointerOperand();
  if (auto *member = dyn_cast<GetElementPtrInst>(pointer);
      member && isWrapper(member->getResultElementType())) {
    IRBuilder<> builder(&call);
    call.setArgOperand(0, builder.CreateInBoundsGEP(member->getResultElementType(),
                                                    call.getArgOperand(0),
                                                    {builder.getInt64(0), builder.getInt32(0)}));
  }
}

/// Returns the last store before `load`, in the same block, to the address that it reads.
StoreInst *lastStore(LoadInst &load) {
  const Value *slot = load.getPointerOperand()->stripPointerCasts();
  for (Instruction *before = load.getPrevNode(); before; before = before->getPrevNode())
    if (auto *store = dyn_cast<StoreInst>(before))
      if (store->getPointerOperand()->stripPointerCasts() == slot)
        return store;
  return nullptr;
}

/// Returns whether `store` is the only use of a local variable.
bool isNeverRead(const StoreInst &store) {
  const Value *pointer = store.getPointerOperand();
  while (pointer->hasOneUse() && isa<AddrSpaceCastInst>(pointer))
    pointer = cast<AddrSpaceCastInst>(pointer)->getPointerOperand();
  return pointer->hasOneUse() && isa<AllocaInst>(pointer);
}

void foldLayout(CallInst &call) {
  auto *load = dyn_cast<LoadInst>(call.getArgOperand(0));
  StoreInst *store = load ? lastStore(*load) : nullptr;
  auto *layout = store ? dyn_cast<ConstantInt>(store->getValueOperand()) : nullptr;
  if (!layout || layout->getType() != call.getType())
    return;
  call.replaceAllUsesWith(layout);
  call.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(load);
  if (isNeverRead(*store)) {
    Value *slot = store->getPointerOperand();
    store->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(slot);
  }
}

} // namespace

bool hasMatrixCode(const Module &module) {
  return any_of(module, isAccessChain) || any_of(module, isLayoutConversion);
}

void rewriteMatrixCode(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    if (isAccessChain(function)) {
      for (CallInst *call : callsTo(function))
        rewriteAccess(*call);
    } else if (isLayoutConversion(function)) {
      for (CallInst *call : callsTo(function))
        foldLayout(*call);
      if (function.use_empty())
        function.eraseFromParent();
    }
  }
}

} // namespace kerf::sycl
