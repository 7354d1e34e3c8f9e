#include "worker/Aspects.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {

static stable_hash hashNumber(const Value &value) {
  if (auto *integer = dyn_cast<ConstantInt>(&value))
    return integer->getValue().getRawData()[0];
  if (auto *real = dyn_cast<ConstantFP>(&value))
    return real->getValueAPF().bitcastToAPInt().getRawData()[0];
  return value.getValueID();
}

static stable_hash hashConstant(const Constant &constant,
                                DenseMap<const Constant *, stable_hash> &known) {
  if (auto *data = dyn_cast<ConstantDataSequential>(&constant))
    return xxh3_64bits(data->getRawDataValues());
  if (!isa<ConstantAggregate>(constant))
    return hashNumber(constant);
  if (auto found = known.find(&constant); found != known.end())
    return found->second;
  stable_hash hash = 0;
  for (const Value *element : constant.operands())
    hash = stable_hash_combine(hash, hashConstant(*cast<Constant>(element), known));
  return known[&constant] = hash;
}

/// LLVM's `StructuralHash` would count the value of a string among the instructions that name it.
static stable_hash hashInstruction(const Instruction &instruction) {
  SmallVector<stable_hash> parts = {instruction.getOpcode(), instruction.getType()->getTypeID(),
                                    instruction.getType()->getScalarSizeInBits(),
                                    instruction.getRawSubclassOptionalData()};
  if (auto *comparison = dyn_cast<CmpInst>(&instruction))
    parts.push_back(comparison->getPredicate());
  for (const Value *operand : instruction.operands()) {
    parts.push_back(hashNumber(*operand));
    if (auto *argument = dyn_cast<Argument>(operand))
      parts.push_back(argument->getArgNo());
    else if (isa<Function>(operand))
      parts.push_back(xxh3_64bits(operand->getName()));
  }
  return stable_hash_combine(parts);
}

Aspects findAspects(const Module &module) {
  Aspects aspects;
  auto add = [](uint64_t &aspect, uint64_t more) { aspect = stable_hash_combine(aspect, more); };
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    for (AttributeSet attributes : function.getAttributes())
      add(aspects.attributes, xxh3_64bits(attributes.getAsString()));
    // Each line counts once, so that a new instruction on an old line is no change of lines.
    DenseSet<uint64_t> lines;
    if (const DISubprogram *subprogram = function.getSubprogram())
      lines.insert(subprogram->getLine());
    for (const Instruction &instruction : instructions(function)) {
      add(aspects.instructions, hashInstruction(instruction));
      for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt())
        lines.insert(at->getLine());
    }
    for (uint64_t line : lines)
      aspects.debugLines += stable_hash_combine(line, 0);
  }
  DenseMap<const Constant *, stable_hash> known;
  for (const GlobalVariable &variable : module.globals()) {
    if (!variable.hasInitializer() || variable.hasAppendingLinkage())
      continue;
    add(aspects.constants, hashConstant(*variable.getInitializer(), known));
  }
  return aspects;
}

} // namespace kerf
