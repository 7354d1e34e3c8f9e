// A shared callee is external while it is optimized, so that it keeps the signature which other
// groups call. Only for the target's last passes is it local, with a caller for each kind of kernel
// that reaches it:
//
//   define amdgpu_kernel void @kerf.caller(ptr %any) "amdgpu-flat-work-group-size"="1,256" {
//     %argument = load volatile i32, ptr %any
//     call void @callee(i32 %argument)
//   }
//
// So LLVM's own rules decide what it inherits.

#include "worker/GroupBorder.h"

#include "worker/PackedAttributes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {

static Constant *makeNumber(Type *type, uint64_t bits) {
  Constant *integer =
      ConstantInt::get(type->getContext(), APInt(type->getScalarSizeInBits(), bits));
  return ConstantExpr::getBitCast(integer, type);
}

/// A body that is shown keeps its own attributes, since the others hold only for the final one.
void GroupBorder::beforeOptimizing() {
  for (const Summary &callee : request.calleeAttributes)
    if (Function *function = module.getFunction(callee.function); function->isDeclaration())
      setAttributes(*function, callee.contents);
  for (const SharedCallee &callee : request.sharedCallees) {
    Function &function = *module.getFunction(callee.function);
    // It is in no cycle, and reaches no indirect call.
    function.setDoesNotRecurse();
    for (auto [argument, parameter] : zip(function.args(), callee.parameters))
      if (parameter.number)
        argument.replaceAllUsesWith(makeNumber(argument.getType(), *parameter.number));
  }
}

void GroupBorder::afterInlining() {
  for (const Summary &callee : request.calleeAttributes) {
    if (Function *function = module.getFunction(callee.function)) {
      if (!function->isDeclaration())
        function->deleteBody();
      setAttributes(*function, callee.contents);
    }
  }
}

void GroupBorder::addCaller(Function &callee, const SharedCallee &facts, const Record &attributes) {
  LLVMContext &context = module.getContext();
  // The first parameter leads to unknown values. The others are pointers into known address spaces.
  SmallVector<Type *> types = {PointerType::getUnqual(context)};
  for (const Parameter &parameter : facts.parameters)
    if (parameter.addressSpace)
      types.push_back(PointerType::get(context, *parameter.addressSpace));
  Function *caller = callers.emplace_back(
      Function::Create(FunctionType::get(Type::getVoidTy(context), types, /*isVarArg=*/false),
                       GlobalValue::ExternalLinkage, "kerf.caller", module));
  caller->setCallingConv(CallingConv::AMDGPU_KERNEL);
  // The attributor follows a value into a callee only from a function that runs once.
  caller->setDoesNotRecurse();
  for (StringRef name : {"target-cpu", "target-features"})
    if (callee.hasFnAttribute(name))
      caller->addFnAttr(callee.getFnAttribute(name));
  for (size_t field = 0; field + 1 < attributes.size(); field += 2)
    caller->addFnAttr(attributes[field], attributes[field + 1]);

  IRBuilder<> builder(BasicBlock::Create(context, "", caller));
  SmallVector<Value *> arguments;
  unsigned pointers = 0;
  for (auto [position, type] : enumerate(callee.getFunctionType()->params())) {
    // Nothing can be learnt of the host's memory. A load from null would be taken for `undef`.
    bool isKnown = position < facts.parameters.size() && facts.parameters[position].addressSpace;
    arguments.push_back(isKnown ? builder.CreateAddrSpaceCast(caller->getArg(++pointers), type)
                                : builder.CreateLoad(type, caller->getArg(0), /*isVolatile=*/true));
  }
  builder.CreateCall(&callee, arguments)->setCallingConv(callee.getCallingConv());
  builder.CreateRetVoid();
}

void GroupBorder::beforeInheriting() {
  for (const SharedCallee &callee : request.sharedCallees) {
    Function &function = *module.getFunction(callee.function);
    for (const Record &kernel : callee.kernels)
      addCaller(function, callee, kernel);
    if (!callee.kernels.empty())
      function.setLinkage(GlobalValue::InternalLinkage);
  }
}

/// The attributor takes a declaration to need accumulation registers, whatever its attributes say.
/// It believes those of a definition. The body only passes the call on, so it shows nothing else.
void GroupBorder::beforeAttributor() {
  for (const Summary &callee : request.calleeAttributes) {
    Function *function = module.getFunction(callee.function);
    if (!function)
      continue;
    Function *unknown = unknowns.emplace_back(Function::Create(
        function->getFunctionType(), GlobalValue::ExternalLinkage, "kerf.unknown", module));
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    SmallVector<Value *> arguments(make_pointer_range(function->args()));
    Value *result = builder.CreateCall(unknown, arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  }
}

void GroupBorder::afterAttributor() {
  afterInlining();
  for (Function *unknown : unknowns)
    unknown->eraseFromParent();
}

std::vector<Summary> GroupBorder::afterOptimizing() {
  for (Function *caller : callers)
    caller->eraseFromParent();
  std::vector<Summary> attributes;
  for (const SharedCallee &callee : request.sharedCallees) {
    Function &function = *module.getFunction(callee.function);
    if (function.hasLocalLinkage()) {
      function.setLinkage(GlobalValue::ExternalLinkage);
      function.setVisibility(GlobalValue::HiddenVisibility);
    }
    attributes.push_back({callee.function, packAttributes(function)});
  }
  // A function that saves no registers must return to its caller, whose own caller counts on them.
  for (const std::string &name : request.savingNothing)
    if (Function *function = module.getFunction(name))
      for (User *user : function->users())
        if (auto *call = dyn_cast<CallInst>(user))
          call->setTailCall(false);
  return attributes;
}

} // namespace kerf
