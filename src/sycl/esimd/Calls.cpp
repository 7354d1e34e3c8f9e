#include "sycl/esimd/Calls.h"

#include "ir/Indexer.h"
#include "sycl/Annotations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace kerf::sycl::esimd {

StringRef builtinName(const Function &function) {
  StringRef name = unscopedName(function);
  return name.consume_front("__esimd_") ? name : "";
}

SmallVector<CallInst *> callsIn(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
      calls.push_back(call);
  return calls;
}

SmallVector<CallInst *> callsIn(Module &module) {
  SmallVector<CallInst *> calls;
  for (Function &function : module)
    append_range(calls, callsIn(function));
  return calls;
}

SmallVector<CallBase *> callsTo(Function &function) {
  SmallVector<CallBase *> calls;
  for (Use &use : function.uses())
    if (auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
      calls.push_back(call);
  return calls;
}

bool hasIndirectCall(Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return call && call->isIndirectCall();
  });
}

SmallVector<Function *> kernelsOf(Module &module) {
  SmallVector<Function *> kernels;
  for (Function &function : module)
    if (isKernel(function) && !function.isDeclaration())
      kernels.push_back(&function);
  return kernels;
}

void requireOneLane(Function &function) {
  LLVMContext &context = function.getContext();
  Constant *one = ConstantInt::get(Type::getInt32Ty(context), 1);
  function.setMetadata("intel_reqd_sub_group_size",
                       MDTuple::get(context, ConstantAsMetadata::get(one)));
}

Error errorIn(Function &function, const Twine &cause) {
  SetVector<Function *> callers;
  callers.insert(&function);
  for (size_t next = 0; next < callers.size(); ++next) {
    if (isKernel(*callers[next]))
      return makeError("in kernel '" + demangle(callers[next]->getName()) + "': " + cause);
    for (CallBase *call : callsTo(*callers[next]))
      callers.insert(call->getFunction());
  }
  return makeError("in function '" + demangle(function.getName()) + "': " + cause);
}

FixedVectorType *wrappedVector(Type *type) {
  while (type->isStructTy() && type->getStructNumElements() == 1)
    type = type->getStructElementType(0);
  return dyn_cast<FixedVectorType>(type);
}

Function &moveToNewSignature(Function &old, FunctionType *type, AttributeList attributes) {
  Function *function = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->copyAttributesFrom(&old);
  function->setAttributes(attributes);
  function->setComdat(old.getComdat());
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->end(), &old);
  return *function;
}

} // namespace kerf::sycl::esimd
