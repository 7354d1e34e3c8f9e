#include "ir/PrintfBuffer.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace kerf {

/// Whether code may read the address of the printf buffer, given a pointer that is `offset` bytes
/// into the kernel's hidden arguments.
static bool mayReadPrintfBuffer(const Value &pointer, int64_t offset, int64_t slot,
                                const DataLayout &layout) {
  constexpr int64_t slotSize = 8;
  return any_of(pointer.users(), [&](const User *user) {
    if (auto *load = dyn_cast<LoadInst>(user)) {
      auto size = static_cast<int64_t>(layout.getTypeStoreSize(load->getType()).getKnownMinValue());
      return offset < slot + slotSize && slot < offset + size;
    }
    auto *address = dyn_cast<GEPOperator>(user);
    if (!address)
      return true;
    APInt step(layout.getIndexTypeSizeInBits(address->getType()), 0);
    if (address->accumulateConstantOffset(layout, step))
      return mayReadPrintfBuffer(*address, offset + step.getSExtValue(), slot, layout);
    // The device library picks a work-group's size from two small offsets in this way.
    auto *choice =
        address->getNumIndices() == 1 ? dyn_cast<SelectInst>(address->getOperand(1)) : nullptr;
    if (!choice || !address->getSourceElementType()->isIntegerTy(8))
      return true;
    return any_of(drop_begin(choice->operands()), [&](const Value *option) {
      auto *constant = dyn_cast<ConstantInt>(option);
      return !constant ||
             mayReadPrintfBuffer(*address, offset + constant->getSExtValue(), slot, layout);
    });
  });
}

bool mayUsePrintfBuffer(const Function &function) {
  auto *version = mdconst::extract_or_null<ConstantInt>(
      function.getParent()->getModuleFlag("amdhsa_code_object_version"));
  int64_t slot = version && version->getZExtValue() < 500 ? 24 : 72;
  return any_of(instructions(function), [&](const Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    StringRef callee = call ? call->getCalledOperand()->getName() : "";
    return callee == "__printf_alloc" ||
           (callee == "llvm.amdgcn.implicitarg.ptr" &&
            mayReadPrintfBuffer(*call, 0, slot, function.getDataLayout()));
  });
}

} // namespace kerf
