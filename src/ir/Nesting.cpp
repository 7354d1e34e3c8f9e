#include "ir/Nesting.h"

#include "support/Limits.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace kerf {

template <class Node, class Range>
unsigned NestingCheck::measure(const Node &node, Range inner, unsigned room) {
  if (auto known = heights.find(&node); known != heights.end())
    return known->second;
  if (room == 0)
    return 1;
  unsigned height = 1;
  for (const auto *part : inner) {
    height = std::max(height, 1 + heightOf(*part, room - 1));
    if (height > room)
      return height;
  }
  return heights[&node] = height;
}

unsigned NestingCheck::heightOf(const Type &type, unsigned room) {
  return type.getNumContainedTypes() ? measure(type, type.subtypes(), room) : 0;
}

unsigned NestingCheck::heightOf(const Constant &constant, unsigned room) {
  auto asConstant = [](const Use &operand) { return cast<Constant>(operand.get()); };
  return isa<ConstantAggregate, ConstantExpr>(constant)
             ? measure(constant, map_range(constant.operands(), asConstant), room)
             : 0;
}

bool NestingCheck::accepts(const Type &type) { return heightOf(type, maxNesting) <= maxNesting; }

bool NestingCheck::accepts(const Value &value) {
  auto *constant = dyn_cast<Constant>(&value);
  return accepts(*value.getType()) && (!constant || heightOf(*constant, maxNesting) <= maxNesting);
}

bool NestingCheck::accepts(const Module &module) {
  return all_of(module.getIdentifiedStructTypes(),
                [&](const Type *type) { return accepts(*type); }) &&
         all_of(module.global_values(), [&](const GlobalValue &global) {
           return accepts(*global.getValueType()) &&
                  all_of(global.operand_values(),
                         [&](const Value *operand) { return !operand || accepts(*operand); });
         });
}

bool NestingCheck::accepts(const Function &function) {
  for (const Instruction &instruction : instructions(function)) {
    const Type *type = instruction.getType();
    if (auto *allocation = dyn_cast<AllocaInst>(&instruction))
      type = allocation->getAllocatedType();
    else if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
      type = address->getSourceElementType();
    if (!accepts(*type))
      return false;
    for (const Value *operand : instruction.operand_values())
      if (isa_and_nonnull<Constant>(operand) && !accepts(*operand))
        return false;
  }
  return true;
}

} // namespace kerf
