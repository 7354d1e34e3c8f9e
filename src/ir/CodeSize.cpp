#include "ir/CodeSize.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace kerf {

Cost codeSize(const Function &function, const TargetTransformInfo &costs) {
  Cost sum = 0;
  for (const Instruction &instruction : instructions(function)) {
    InstructionCost cost =
        costs.getInstructionCost(&instruction, TargetTransformInfo::TCK_CodeSize);
    sum += cost.isValid() ? cost.getValue() : Cost{TargetTransformInfo::TCC_Expensive};
  }
  return sum;
}

} // namespace kerf
