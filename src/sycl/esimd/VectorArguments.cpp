// C++ passes a `simd` object through memory, and the vector compiler would keep it there. So this
// file passes such objects by value:
//
//   void @twice(ptr sret(%simd) %r, ptr %a)   ->   <8 x float> @twice(<8 x float> %a)
//
// The callee gets local variables in place of the pointers, and the clean-up then removes them.

#include "sycl/esimd/Calls.h"
#include "sycl/esimd/Stages.h"

#include "ir/Indexer.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace kerf::sycl::esimd {
namespace {

/// Returns whether `accepts` holds for every use of `pointer`, looking through casts and GEPs that
/// keep its address.
bool allUses(Value &pointer, function_ref<bool(Use &)> accepts) {
  return all_of(pointer.uses(), [&](Use &use) {
    User *user = use.getUser();
    auto *member = dyn_cast<GetElementPtrInst>(user);
    if (isa<AddrSpaceCastInst>(user) || (member && member->hasAllZeroIndices()))
      return allUses(*user, accepts);
    return accepts(use);
  });
}

/// Returns the one vector type that the function loads through `parameter`, or null if it does
/// anything else with the parameter.
Type *loadedVector(Argument &parameter) {
  Type *vector = nullptr;
  bool onlyLoads = parameter.getType()->isPointerTy() && allUses(parameter, [&](Use &use) {
                     auto *load = dyn_cast<LoadInst>(use.getUser());
                     if (!load || !load->isSimple() || !load->getType()->isVectorTy())
                       return false;
                     return is_contained<Type *>({nullptr, load->getType()},
                                                 std::exchange(vector, load->getType()));
                   });
  return onlyLoads ? vector : nullptr;
}

/// Returns whether nothing can write the argument's memory while the call lasts.
bool isPrivateTemporary(Use &argument, Type *vector) {
  auto *slot = dyn_cast<AllocaInst>(argument->stripPointerCasts());
  if (!slot || wrappedVector(slot->getAllocatedType()) != vector)
    return false;
  return allUses(*slot, [&](Use &use) {
    auto *user = cast<Instruction>(use.getUser());
    if (&use == &argument || isa<LoadInst>(user) || user->isLifetimeStartOrEnd())
      return true;
    if (auto *filler = dyn_cast<CallBase>(user))
      return filler != argument.getUser() && filler->isArgOperand(&use) &&
             filler->paramHasAttr(filler->getArgOperandNo(&use), Attribute::StructRet);
    return isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex();
  });
}

/// Holds, for each parameter, the vector type that takes its place, or null if the parameter stays.
struct Change {
  SmallVector<Type *> vectors;
  std::optional<unsigned> result;

  AttributeList adapt(AttributeList old, LLVMContext &context) const {
    SmallVector<AttributeSet> parameters;
    for (auto [position, vector] : enumerate(vectors))
      if (position != result)
        parameters.push_back(vector ? AttributeSet() : old.getParamAttrs(position));
    return AttributeList::get(context, old.getFnAttrs(), old.getRetAttrs(), parameters);
  }
};

Change findChange(Function &function, ArrayRef<CallBase *> calls) {
  Change change;
  for (Argument &parameter : function.args()) {
    Type *&vector = change.vectors.emplace_back(nullptr);
    if (parameter.hasStructRetAttr()) {
      if ((vector = wrappedVector(parameter.getParamStructRetType())))
        change.result = parameter.getArgNo();
    } else if (Type *loaded = loadedVector(parameter)) {
      if (all_of(calls, [&](CallBase *call) {
            return isPrivateTemporary(call->getArgOperandUse(parameter.getArgNo()), loaded);
          }))
        vector = loaded;
    }
  }
  return change;
}

Function &rewriteFunction(Function &old, const Change &change) {
  SmallVector<Type *> types;
  for (auto [parameter, vector] : zip_equal(old.args(), change.vectors))
    if (parameter.getArgNo() != change.result)
      types.push_back(vector ? vector : parameter.getType());
  Type *result = change.result ? change.vectors[*change.result] : old.getReturnType();
  Function &function = moveToNewSignature(old, FunctionType::get(result, types, false),
                                          change.adapt(old.getAttributes(), old.getContext()));

  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  Value *resultSlot = nullptr;
  Argument *next = function.arg_begin();
  for (auto [parameter, vector] : zip_equal(old.args(), change.vectors)) {
    if (!vector) {
      next->takeName(&parameter);
      parameter.replaceAllUsesWith(next++);
      continue;
    }
    Value *slot = builder.CreateAlloca(vector);
    if (parameter.getArgNo() == change.result)
      resultSlot = slot;
    else
      builder.CreateStore(next++, slot);
    parameter.replaceAllUsesWith(
        builder.CreatePointerBitCastOrAddrSpaceCast(slot, parameter.getType()));
  }

  for (BasicBlock &block : function) {
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && resultSlot) {
      builder.SetInsertPoint(exit);
      builder.CreateRet(builder.CreateLoad(result, resultSlot));
      exit->eraseFromParent();
    }
  }
  return function;
}

void rewriteCall(CallBase &old, Function &function, const Change &change) {
  IRBuilder<> builder(&old);
  auto alignmentOf = [&](Value *pointer) {
    return pointer->stripPointerCasts()->getPointerAlignment(old.getDataLayout());
  };
  SmallVector<Value *> arguments;
  for (auto [position, argument, vector] : enumerate(old.args(), change.vectors))
    if (position != change.result)
      arguments.push_back(vector
                              ? builder.CreateAlignedLoad(vector, argument, alignmentOf(argument))
                              : argument.get());

  CallInst *call = builder.CreateCall(&function, arguments);
  call->setCallingConv(old.getCallingConv());
  call->setAttributes(change.adapt(old.getAttributes(), old.getContext()));
  if (change.result) {
    Value *destination = old.getArgOperand(*change.result);
    builder.CreateAlignedStore(call, destination, alignmentOf(destination));
  } else {
    old.replaceAllUsesWith(call);
  }
  old.eraseFromParent();
}

} // namespace

void passVectorsByValue(Module &module) {
  for (Function &old : make_early_inc_range(module)) {
    if (!old.hasLocalLinkage() || isKernel(old) || old.isVarArg() || old.hasAddressTaken())
      continue;
    SmallVector<CallBase *> calls = callsTo(old);
    Change change = findChange(old, calls);
    if (!all_of(calls, IsaPred<CallInst>) || none_of(change.vectors, std::identity()))
      continue;
    Function &function = rewriteFunction(old, change);
    for (CallBase *call : calls)
      rewriteCall(*call, function, change);
    old.eraseFromParent();
  }
}

} // namespace kerf::sycl::esimd
