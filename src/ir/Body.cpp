#include "ir/Body.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace kerf {
namespace {

class BodyScanner {
public:
  Body scan(Function &function);

private:
  void scanOperands(Instruction &instruction);
  void scanRecord(DbgRecord &record);
  void addLocation(const DILocation *location);
  void addAttachments();
  void addNode(Metadata *metadata);

  Body body;
  SmallPtrSet<const MDNode *, 32> seen;
  const DILocation *lastLocation = nullptr;
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
};

void BodyScanner::addNode(Metadata *metadata) {
  auto *node = dyn_cast_or_null<MDNode>(metadata);
  if (node && node->getNumOperands() && seen.insert(node).second)
    body.metadata.push_back(node);
}

void BodyScanner::addAttachments() {
  for (auto [kind, node] : attachments)
    addNode(node);
  attachments.clear();
}

void BodyScanner::addLocation(const DILocation *location) {
  if (!location || location == std::exchange(lastLocation, location))
    return;
  do {
    addNode(location->getRawScope());
    location = location->getInlinedAt();
  } while (location && seen.insert(location).second);
}

void BodyScanner::scanOperands(Instruction &instruction) {
  for (Use &operand : instruction.operands()) {
    if (isa<Instruction>(operand))
      continue;
    if (Constant *constant = constantIn(*operand)) {
      if (mayContainGlobal(*constant))
        body.globalUses.push_back(&operand);
    } else if (auto *wrapper = dyn_cast<MetadataAsValue>(operand)) {
      addNode(wrapper->getMetadata());
    }
  }
}

void BodyScanner::scanRecord(DbgRecord &record) {
  addLocation(record.getDebugLoc());
  auto *variable = dyn_cast<DbgVariableRecord>(&record);
  if (!variable) {
    addNode(cast<DbgLabelRecord>(record).getRawLabel());
    return;
  }
  addNode(variable->getRawVariable());
  auto isGlobal = [](const Value *value) { return value && mayContainGlobal(*value); };
  if (any_of(variable->location_ops(), isGlobal) ||
      (variable->isDbgAssign() && isGlobal(variable->getAddress())))
    body.globalRecords.push_back(variable);
}

Body BodyScanner::scan(Function &function) {
  function.getAllMetadata(attachments);
  addAttachments();
  for (BasicBlock &block : function) {
    for (Instruction &instruction : block) {
      ++body.instructions;
      scanOperands(instruction);
      addLocation(instruction.getDebugLoc());
      instruction.getAllMetadataOtherThanDebugLoc(attachments);
      addAttachments();
      for (DbgRecord &record : instruction.getDbgRecordRange())
        scanRecord(record);
    }
  }
  return std::move(body);
}

} // namespace

Body scanBody(Function &function) { return BodyScanner().scan(function); }

bool mayContainGlobal(const Value &value) {
  return isa<Constant>(value) && !isa<ConstantData>(value);
}

Constant *constantIn(Value &value) {
  if (auto *wrapper = dyn_cast<MetadataAsValue>(&value))
    return mdconst::dyn_extract<Constant>(wrapper->getMetadata());
  return dyn_cast<Constant>(&value);
}

void forEachConstant(Constant &root, function_ref<void(Constant &)> visit) {
  SmallSetVector<Constant *, 8> found;
  found.insert(&root);
  for (size_t next = 0; next < found.size(); ++next) {
    Constant *constant = found[next];
    visit(*constant);
    if (!isa<GlobalValue>(constant))
      for (Value *operand : constant->operands())
        if (mayContainGlobal(*operand))
          found.insert(cast<Constant>(operand));
  }
}

void forEachGlobal(Constant &root, function_ref<void(GlobalValue &)> visit) {
  forEachConstant(root, [&](Constant &constant) {
    if (auto *global = dyn_cast<GlobalValue>(&constant))
      visit(*global);
    else if (auto *address = dyn_cast<BlockAddress>(&constant))
      visit(*address->getFunction());
  });
}

void forEachGlobal(const MDNode &node, function_ref<void(GlobalValue &)> visit) {
  for (const MDOperand &operand : node.operands())
    if (auto *constant = mdconst::dyn_extract_or_null<Constant>(operand))
      if (mayContainGlobal(*constant))
        forEachGlobal(*constant, visit);
}

} // namespace kerf
