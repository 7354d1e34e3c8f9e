#include "sycl/OpenMp.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <algorithm>

using namespace llvm;

namespace kerf::sycl {

/// Field 0 of an offload entry is an address, and field 1 is a name.
static Value *fieldOf(const GlobalVariable *entry, unsigned field) {
  return entry->getInitializer()->getAggregateElement(field)->stripPointerCasts();
}

static StringRef nameOf(const GlobalVariable *entry) {
  StringRef name;
  return getConstantStringInfo(fieldOf(entry, 1), name) ? name : "";
}

static Error makeTable(Module &module, ArrayRef<GlobalVariable *> entries, StringRef name) {
  constexpr unsigned globalAddressSpace = 1;
  SmallVector<Constant *> rows;
  for (GlobalVariable *entry : entries) {
    if (entry->getValueType() != entries.front()->getValueType())
      return makeError("the offload entry '" + entry->getName() +
                       "' has another type than the rest");
    rows.push_back(entry->getInitializer());
  }
  auto *type = ArrayType::get(rows.front()->getType(), rows.size());
  Constant *size = ConstantInt::get(Type::getInt64Ty(module.getContext()),
                                    module.getDataLayout().getTypeAllocSize(type));
  for (auto [value, suffix] :
       {std::pair(ConstantArray::get(type, rows), ""), std::pair(size, "_size")}) {
    if (module.getNamedValue((name + suffix).str()))
      return makeError("the module already has a symbol '" + name + suffix + "'");
    new GlobalVariable(module, value->getType(), /*isConstant=*/true, GlobalValue::ExternalLinkage,
                       value, name + suffix, nullptr, GlobalValue::NotThreadLocal,
                       globalAddressSpace);
  }

  SmallPtrSet<const Value *, 16> gathered(entries.begin(), entries.end());
  removeFromUsedLists(module, [&](Constant *used) { return gathered.contains(used); });
  for (GlobalVariable *entry : entries) {
    entry->removeDeadConstantUsers();
    if (entry->use_empty())
      entry->eraseFromParent();
  }
  return Error::success();
}

Error linkOffloadEntries(Module &module, const OpenMpOptions &options) {
  SmallVector<GlobalVariable *> entries;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getSection() != "omp_offloading_entries" || !variable.hasInitializer())
      continue;
    if (!variable.getInitializer()->getAggregateElement(1U))
      return makeError("the offload entry '" + variable.getName() + "' has no address and name");
    entries.push_back(&variable);
  }

  if (options.makeGlobalsStatic)
    for (const GlobalVariable *entry : entries)
      if (auto *variable = dyn_cast<GlobalVariable>(fieldOf(entry, 0)))
        if (!variable->isDeclaration())
          variable->setLinkage(GlobalValue::InternalLinkage);
  if (!options.entryTable || entries.empty())
    return Error::success();
  if (options.sortEntries)
    std::ranges::stable_sort(entries, {}, nameOf);
  return makeTable(module, entries, *options.entryTable);
}

} // namespace kerf::sycl
