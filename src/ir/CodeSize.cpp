#include "ir/CodeSize.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace kerf {

static Cost codeSize(const Function &function, const TargetTransformInfo &costs) {
  Cost sum = 0;
  for (const Instruction &instruction : instructions(function)) {
    InstructionCost cost =
        costs.getInstructionCost(&instruction, TargetTransformInfo::TCK_CodeSize);
    sum += cost.isValid() ? cost.getValue() : Cost{TargetTransformInfo::TCC_Expensive};
  }
  return sum;
}

std::vector<Weight> weigh(NativeProgram &program,
                          function_ref<std::unique_ptr<TargetMachine>()> createMachine) {
  std::vector<Weight> weights(program.index().symbols.size());
  std::vector<std::optional<std::unique_ptr<TargetMachine>>> machines(program.threads());
  program.forEachFunction([&](SymbolId id, Function &function, unsigned thread) {
    std::optional<std::unique_ptr<TargetMachine>> &machine = machines[thread];
    if (!machine)
      machine = createMachine();
    TargetTransformInfo costs = *machine ? (*machine)->getTargetTransformInfo(function)
                                         : TargetTransformInfo(function.getDataLayout());
    weights[id] = {codeSize(function, costs), program.index()[id].instructions};
  });
  return weights;
}

} // namespace kerf
