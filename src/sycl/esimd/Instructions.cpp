// This file rewrites calls to builtins, and the stock instructions that the vector compiler does
// not take.

#include "sycl/esimd/Builtins.h"
#include "sycl/esimd/Stages.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace kerf::sycl::esimd {
namespace {

/// An ESIMD work-item is a sub-group of one, so the sub-group's size and local id are constants.
Value *foldSubGroupQuery(LoadInst &load) {
  StringRef name = load.getPointerOperand()->stripPointerCasts()->getName();
  if (!load.getType()->isIntegerTy() || !name.consume_front("__spirv_BuiltInSubgroup"))
    return nullptr;
  if (name == "LocalInvocationId")
    return ConstantInt::get(load.getType(), 0);
  return name == "Size" || name == "MaxSize" ? ConstantInt::get(load.getType(), 1) : nullptr;
}

Value *widenConversion(CastInst &cast, IRBuilder<> &builder) {
  Type *type = cast.getType();
  if (!type->isVectorTy() || type->getScalarSizeInBits() >= 32)
    return nullptr;
  return builder.CreateTrunc(
      builder.CreateCast(cast.getOpcode(), cast.getOperand(0), type->getWithNewBitWidth(32)), type);
}

/// Uses SPIR-V's own bfloat16 conversions, because the device library is not linked with ESIMD
/// code.
Value *convertBfloat16(CallInst &call, IRBuilder<> &builder) {
  StringRef name = call.getCalledFunction()->getName();
  bool narrows = name == "__devicelib_ConvertFToBF16INTEL";
  if ((!narrows && name != "__devicelib_ConvertBF16ToFINTEL") || call.arg_size() != 1)
    return nullptr;
  Type *from = narrows ? builder.getFloatTy() : builder.getInt16Ty();
  FunctionCallee builtin = call.getModule()->getOrInsertFunction(
      ("__spirv_" + name.drop_front(StringRef("__devicelib_").size())).str(), call.getType(), from);
  if (auto *declaration = dyn_cast<Function>(builtin.getCallee())) {
    declaration->setCallingConv(CallingConv::SPIR_FUNC);
    declaration->setDSOLocal(true);
    declaration->setConvergent();
    declaration->setDoesNotThrow();
  }
  CallInst *converted =
      builder.CreateCall(builtin, builder.CreateLoad(from, call.getArgOperand(0)));
  converted->setCallingConv(CallingConv::SPIR_FUNC);
  return converted;
}

/// Returns the value that replaces `instruction`, or null if the instruction stays.
Value *replacementFor(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return foldSubGroupQuery(*load);
  if (isa<FPToUIInst, FPToSIInst>(instruction))
    return widenConversion(cast<CastInst>(instruction), builder);
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->getCalledFunction())
    return nullptr;
  if (call->getIntrinsicID() != Intrinsic::fmuladd)
    return convertBfloat16(*call, builder);
  return builder.CreateFAdd(builder.CreateFMul(call->getArgOperand(0), call->getArgOperand(1)),
                            call->getArgOperand(2));
}

} // namespace

Error rewriteInstructions(Module &module) {
  for (CallInst *call : callsIn(module))
    if (!builtinName(*call->getCalledFunction()).empty())
      if (Error error = lowerBuiltin(*call))
        return error;

  for (Function &function : module) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      Value *replacement = replacementFor(instruction);
      if (replacement)
        instruction.replaceAllUsesWith(replacement);
      if (replacement || isa<AssumeInst>(instruction))
        instruction.eraseFromParent();
    }
  }
  return Error::success();
}

/// Undoes InstCombine's folding of a bitcast into a load, because SPIR-V's readers accept a load of
/// a builtin variable only in the variable's own type.
void restoreBuiltinLoads(Module &module) {
  for (Function &function : module) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      auto *builtin =
          load ? dyn_cast<GlobalVariable>(load->getPointerOperand()->stripPointerCasts()) : nullptr;
      if (!builtin || !builtin->getName().starts_with("__spirv_BuiltIn") ||
          load->getType() == builtin->getValueType() ||
          !CastInst::isBitCastable(builtin->getValueType(), load->getType()))
        continue;
      IRBuilder<> builder(load);
      Value *whole = builder.CreateAlignedLoad(builtin->getValueType(), load->getPointerOperand(),
                                               load->getAlign());
      load->replaceAllUsesWith(builder.CreateBitCast(whole, load->getType()));
      load->eraseFromParent();
    }
  }
}

} // namespace kerf::sycl::esimd
