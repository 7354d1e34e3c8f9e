#include "ir/Order.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace kerf {

static std::vector<GlobalObject *>
inOrderOfUse(Module &module, function_ref<bool(const GlobalObject &)> isAnonymous) {
  SmallVector<GlobalObject *> all(
      make_pointer_range(concat<GlobalObject>(module.functions(), module.globals())));
  SetVector<Constant *> reached;
  auto reachOperands = [&](User &user) {
    for (Value *operand : user.operands())
      if (auto *constant = dyn_cast_or_null<Constant>(operand);
          constant && !isa<ConstantData>(constant))
        reached.insert(constant);
  };
  for (GlobalObject *object : all)
    if (!object->isDeclaration() && !isAnonymous(*object))
      reached.insert(object);
  for (size_t next = 0; next < reached.size();) {
    Constant *user = reached[next++];
    reachOperands(*user);
    if (auto *function = dyn_cast<Function>(user))
      for (Instruction &instruction : instructions(*function))
        reachOperands(instruction);
  }
  reached.insert_range(all);

  std::vector<GlobalObject *> order;
  for (Constant *constant : reached)
    if (isa<Function, GlobalVariable>(constant))
      order.push_back(cast<GlobalObject>(constant));
  return order;
}

static void moveToEnd(GlobalObject &object, Module &module) {
  if (auto *variable = dyn_cast<GlobalVariable>(&object)) {
    module.removeGlobalVariable(variable);
    module.insertGlobalVariable(variable);
  } else {
    Module::FunctionListType &functions = module.getFunctionList();
    functions.splice(functions.end(), functions, cast<Function>(object).getIterator());
  }
}

std::vector<GlobalObject *> sortByFirstUse(Module &module,
                                           function_ref<bool(const GlobalObject &)> isAnonymous) {
  std::vector<GlobalObject *> order = inOrderOfUse(module, isAnonymous);
  for (GlobalObject *object : order)
    moveToEnd(*object, module);
  return order;
}

void removeRepeatedEntries(NamedMDNode &list) {
  SmallSetVector<MDNode *, 8> entries(list.op_begin(), list.op_end());
  list.clearOperands();
  for (MDNode *entry : entries)
    list.addOperand(entry);
}

} // namespace kerf
