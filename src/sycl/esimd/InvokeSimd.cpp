// invoke_simd lets a sub-group call an ESIMD function. The header passes that function to a thunk,
// which converts the arguments and calls it through a pointer. This file rewrites the call:
//
//   invoke_simd(@thunk, @target, args...)   ->   invoke_simd_2(@thunk_1, args...)
//
// @thunk_1 calls @target directly, so that lowering can inline it.

#include "sycl/esimd/InvokeSimd.h"

#include "sycl/Annotations.h"
#include "sycl/esimd/Calls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace kerf::sycl::esimd {
namespace {

/// Adds the values that are stored in a local variable to `sources`. Returns false if the
/// variable's address is used in any other way.
bool addStoredValues(Value &slot, SetVector<Value *> &sources) {
  return all_of(slot.users(), [&](User *user) {
    if (isa<AddrSpaceCastInst>(user))
      return addStoredValues(*user, sources);
    auto *store = dyn_cast<StoreInst>(user);
    if (!store)
      return isa<LoadInst>(user) || cast<Instruction>(user)->isLifetimeStartOrEnd();
    sources.insert(store->getValueOperand()->stripPointerCasts());
    return store->getValueOperand() != &slot;
  });
}

bool addPassedValues(Argument &parameter, SetVector<Value *> &sources) {
  if (parameter.getParent()->hasAddressTaken())
    return false;
  SmallVector<CallBase *> calls = callsTo(*parameter.getParent());
  for (CallBase *call : calls)
    sources.insert(call->getArgOperand(parameter.getArgNo())->stripPointerCasts());
  return !calls.empty();
}

/// Follows `pointer` through casts, local variables and parameters. Returns the one function that
/// it can be, or null if that is not certain.
Function *traceTarget(Value &pointer) {
  SetVector<Value *> sources;
  sources.insert(pointer.stripPointerCasts());
  Function *target = nullptr;
  for (size_t next = 0; next < sources.size(); ++next) {
    Value *source = sources[next];
    bool isTraced = false;
    if (auto *function = dyn_cast<Function>(source))
      isTraced = !std::exchange(target, function);
    else if (auto *parameter = dyn_cast<Argument>(source))
      isTraced = addPassedValues(*parameter, sources);
    else if (auto *load = dyn_cast<LoadInst>(source))
      if (auto *slot = dyn_cast<AllocaInst>(load->getPointerOperand()->stripPointerCasts()))
        isTraced = addStoredValues(*slot, sources);
    if (!isTraced)
      return nullptr;
  }
  return target;
}

void markThunk(Function &thunk) {
  LLVMContext &context = thunk.getContext();
  thunk.setLinkage(GlobalValue::WeakODRLinkage);
  thunk.addFnAttr("VCStackCall");
  thunk.setMetadata("sycl_explicit_simd", MDTuple::get(context, {}));
  requireOneLane(thunk);
}

Function &bindThunk(Function &thunk, Function &target, unsigned number) {
  ValueToValueMapTy arguments;
  arguments[thunk.getArg(0)] =
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(&target, thunk.getArg(0)->getType());
  Function &bound = *CloneFunction(&thunk, arguments);
  bound.setName(thunk.getName() + "_" + Twine(number));
  bound.setComdat(nullptr);
  bound.addFnAttr("referenced-indirectly");
  // Unoptimized code loads the pointer back from a variable, so those calls are made direct too.
  for (Instruction &instruction : instructions(bound))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (traceTarget(*call->getCalledOperand()) == &target)
        call->setCalledOperand(&target);
  target.addFnAttr("__invoke_simd_target");
  return bound;
}

AttributeList withoutTarget(AttributeList attributes, unsigned parameters, LLVMContext &context) {
  SmallVector<AttributeSet> kept;
  for (unsigned position = 0; position < parameters; ++position)
    if (position != 1)
      kept.push_back(attributes.getParamAttrs(position));
  return AttributeList::get(context, attributes.getFnAttrs(), AttributeSet(), kept);
}

void rewriteCall(CallInst &old, Function &bound, unsigned number) {
  SmallVector<Value *> arguments = {
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(&bound, old.getArgOperand(0)->getType())};
  append_range(arguments, drop_begin(old.args(), 2));
  SmallVector<Type *> types;
  for (const Value *argument : arguments)
    types.push_back(argument->getType());

  Function &builtin = *old.getCalledFunction();
  Function *declaration =
      Function::Create(FunctionType::get(old.getType(), types, false), GlobalValue::ExternalLinkage,
                       builtin.getName() + "_" + Twine(number), old.getModule());
  declaration->setAttributes(
      withoutTarget(builtin.getAttributes(), old.arg_size(), old.getContext()));
  CallInst *call = CallInst::Create(declaration, arguments, "", old.getIterator());
  call->setCallingConv(old.getCallingConv());
  call->setAttributes(withoutTarget(old.getAttributes(), old.arg_size(), old.getContext()));
  call->copyIRFlags(&old);
  call->setDebugLoc(old.getDebugLoc());
  call->takeName(&old);
  old.replaceAllUsesWith(call);
  old.eraseFromParent();
}

} // namespace

bool isInvokeSimd(const Function &function) {
  return unscopedName(function) == "__regcall3____builtin_invoke_simd";
}

void rewriteInvokeSimd(Module &module) {
  SetVector<Function *> thunks;
  unsigned number = 0;
  for (CallInst *call : callsIn(module)) {
    if (!isInvokeSimd(*call->getCalledFunction()) || call->arg_size() < 2)
      continue;
    auto *thunk = dyn_cast<Function>(call->getArgOperand(0)->stripPointerCasts());
    if (!thunk || thunk->isDeclaration())
      continue;
    markThunk(*thunk);
    thunks.insert(thunk);
    Function *target = traceTarget(*call->getArgOperand(1));
    if (!target || thunk->arg_empty() || !thunk->getArg(0)->getType()->isPointerTy())
      continue;
    Function &bound = bindThunk(*thunk, *target, ++number);
    rewriteCall(*call, bound, ++number);
  }
  for (Function *thunk : thunks) {
    thunk->removeDeadConstantUsers();
    if (thunk->use_empty())
      thunk->eraseFromParent();
  }
}

} // namespace kerf::sycl::esimd
