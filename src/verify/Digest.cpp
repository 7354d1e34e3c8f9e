#include "verify/Digest.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace kerf {

template <class... Parts> static void mix(hash_code &hash, const Parts &...parts) {
  hash = hash_combine(hash, parts...);
}

hash_code Digester::of(const Type &type) {
  if (auto found = known.find(&type); found != known.end())
    return found->second;
  hash_code hash = hash_value(type.getTypeID());
  if (type.isIntegerTy())
    mix(hash, type.getIntegerBitWidth());
  else if (type.isPointerTy())
    mix(hash, type.getPointerAddressSpace());
  else if (type.isArrayTy())
    mix(hash, type.getArrayNumElements());
  else if (type.isFunctionTy())
    mix(hash, type.isFunctionVarArg());
  else if (auto *vector = dyn_cast<VectorType>(&type))
    mix(hash, vector->getElementCount().getKnownMinValue());
  else if (auto *structure = dyn_cast<StructType>(&type))
    mix(hash, structure->isPacked());
  else if (auto *extension = dyn_cast<TargetExtType>(&type))
    mix(hash, extension->getName(), extension->int_params());
  for (const Type *inner : type.subtypes())
    mix(hash, of(*inner));
  return known[&type] = hash;
}

hash_code Digester::of(AttributeList attributes) {
  if (auto found = known.find(attributes.getRawPointer()); found != known.end())
    return found->second;
  hash_code hash = 0;
  for (unsigned place : attributes.indexes()) {
    for (Attribute attribute : attributes.getAttributes(place)) {
      // These attributes are skipped because kerf changes them on a private copy of a function, so
      // that its callers compile as they did.
      if (attribute.hasAttribute(Attribute::Builtin) ||
          attribute.hasAttribute(Attribute::NoBuiltin))
        continue;
      if (attribute.isTypeAttribute())
        mix(hash, place, attribute.getKindAsEnum(), of(*attribute.getValueAsType()));
      else
        mix(hash, place, attribute.getAsString());
    }
  }
  return known[attributes.getRawPointer()] = hash;
}

hash_code Digester::ofContents(const Constant &constant) {
  if (auto *global = dyn_cast<GlobalValue>(&constant))
    return hash_value(nameOf(*global));
  hash_code hash = hash_combine(constant.getValueID(), constant.getRawSubclassOptionalData());
  if (auto *integer = dyn_cast<ConstantInt>(&constant))
    mix(hash, integer->getValue());
  else if (auto *real = dyn_cast<ConstantFP>(&constant))
    mix(hash, real->getValue().bitcastToAPInt());
  else if (auto *data = dyn_cast<ConstantDataSequential>(&constant))
    mix(hash, data->getRawDataValues());
  else if (auto *expression = dyn_cast<ConstantExpr>(&constant))
    mix(hash, expression->getOpcode());
  if (auto *address = dyn_cast<GEPOperator>(&constant))
    mix(hash, of(*address->getSourceElementType()));
  if (auto *label = dyn_cast<BlockAddress>(&constant)) {
    const Function &function = *label->getFunction();
    return hash_combine(
        hash, of(function),
        std::distance(function.begin(), std::as_const(*label->getBasicBlock()).getIterator()));
  }
  for (const Value *operand : constant.operand_values())
    mix(hash, of(*cast<Constant>(operand)));
  return hash;
}

hash_code Digester::of(const Constant &constant) {
  if (auto found = known.find(&constant); found != known.end())
    return found->second;
  hash_code hash = hash_combine(of(*constant.getType()), ofContents(constant));
  return known[&constant] = hash;
}

hash_code Digester::ofOperand(const Value &value) {
  if (auto *constant = dyn_cast<Constant>(&value))
    return of(*constant);
  if (auto *assembly = dyn_cast<InlineAsm>(&value))
    return hash_combine(StringRef(assembly->getAsmString()),
                        StringRef(assembly->getConstraintString()), assembly->hasSideEffects());
  return hash_value(places.lookup(&value));
}

hash_code Digester::ofCall(const CallBase &call) {
  hash_code hash =
      hash_combine(call.getCallingConv(), of(*call.getFunctionType()), of(call.getAttributes()));
  if (auto *plain = dyn_cast<CallInst>(&call))
    mix(hash, plain->getTailCallKind());
  for (unsigned bundle = 0; bundle < call.getNumOperandBundles(); ++bundle)
    mix(hash, call.getOperandBundleAt(bundle).getTagName());
  return hash;
}

/// Hashes what an instruction has besides its operands, such as its alignment or predicate.
hash_code Digester::ofSettings(const Instruction &instruction) {
  hash_code hash = hash_value(instruction.isVolatile());
  if (std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction))
    mix(hash, instruction.getContext().getSyncScopeName(*scope).value_or(""));

  if (auto *call = dyn_cast<CallBase>(&instruction))
    mix(hash, ofCall(*call));
  else if (auto *load = dyn_cast<LoadInst>(&instruction))
    mix(hash, load->getAlign().value(), load->getOrdering());
  else if (auto *store = dyn_cast<StoreInst>(&instruction))
    mix(hash, store->getAlign().value(), store->getOrdering());
  else if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    mix(hash, of(*address->getSourceElementType()));
  else if (auto *comparison = dyn_cast<CmpInst>(&instruction))
    mix(hash, comparison->getPredicate());
  else if (auto *allocation = dyn_cast<AllocaInst>(&instruction))
    mix(hash, of(*allocation->getAllocatedType()), allocation->getAlign().value());
  else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    mix(hash, update->getOperation(), update->getOrdering());
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    mix(hash, exchange->getSuccessOrdering(), exchange->getFailureOrdering(), exchange->isWeak());
  else if (auto *fence = dyn_cast<FenceInst>(&instruction))
    mix(hash, fence->getOrdering());
  else if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
    mix(hash, shuffle->getShuffleMask());
  else if (auto *extraction = dyn_cast<ExtractValueInst>(&instruction))
    mix(hash, extraction->getIndices());
  else if (auto *insertion = dyn_cast<InsertValueInst>(&instruction))
    mix(hash, insertion->getIndices());
  else if (auto *join = dyn_cast<PHINode>(&instruction))
    for (const BasicBlock *block : join->blocks())
      mix(hash, ofOperand(*block));
  else if (auto *choice = dyn_cast<SwitchInst>(&instruction))
    for (const auto &option : choice->cases())
      mix(hash, of(*option.getCaseValue()));
  return hash;
}

hash_code Digester::ofBody(const Function &function) {
  places.clear();
  auto number = [&](const Value &value) { places.try_emplace(&value, places.size() + 1); };
  for_each(function.args(), number);
  for_each(function, number);
  for_each(instructions(function), number);

  hash_code hash = hash_combine(function.getCallingConv(), of(function.getAttributes()));
  for (const Instruction &instruction : instructions(function)) {
    mix(hash, instruction.getOpcode(), of(*instruction.getType()),
        instruction.getRawSubclassOptionalData(), ofSettings(instruction));
    for (const Value *operand : instruction.operand_values())
      mix(hash, ofOperand(*operand));
  }
  return hash;
}

hash_code Digester::ofDefinition(const GlobalValue &global) {
  hash_code hash = hash_combine(global.getValueID(), global.getAddressSpace(),
                                of(*global.getValueType()), global.getThreadLocalMode());
  if (auto *function = dyn_cast<Function>(&global))
    return hash_combine(hash, ofBody(*function), function->getSection(),
                        function->hasPersonalityFn() ? of(*function->getPersonalityFn())
                                                     : hash_code(0));
  if (auto *variable = dyn_cast<GlobalVariable>(&global))
    mix(hash, variable->isConstant(), variable->getSection(),
        variable->getPointerAlignment(variable->getDataLayout()).value());
  return hash_combine(hash, of(*cast<Constant>(global.getOperand(0))));
}

} // namespace kerf
