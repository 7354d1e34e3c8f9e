#include "target/nvptx/LocalCallees.h"

#include "target/nvptx/JoinPtx.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral mark = "kerf-local-callee";

void markLocalCallees(Module &module) {
  // This is the rule of `NVPTXTargetLowering::getFunctionParamOptimizedAlign`.
  for (Function &function : module)
    if (function.hasLocalLinkage() &&
        !function.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                                  /*IgnoreAssumeLikeCalls=*/true, /*IngoreLLVMUsed=*/true))
      function.addFnAttr(mark);
}

void restoreLocalCallees(Module &piece) {
  for (Function &function : piece) {
    if (!function.hasFnAttribute(mark))
      continue;
    if (function.isDeclaration()) {
      IRBuilder<> builder(BasicBlock::Create(piece.getContext(), "", &function));
      builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false),
                                        ptxStandInMark, "", /*hasSideEffects=*/true));
      builder.CreateUnreachable();
    }
    if (!function.hasLocalLinkage())
      function.setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace kerf
