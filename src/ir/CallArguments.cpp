#include "ir/CallArguments.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace kerf {
namespace {

/// `ArgumentPromotionPass` gives up on a pointer with more parts than this.
constexpr size_t mostPromotedParts = 3;
/// These are address spaces.
constexpr unsigned flat = 0, global = 1;

/// Here `isPromotable` says only that the call may pass its stack.
Parameter describeArgument(const Value &argument, const Function &caller) {
  Parameter parameter;
  if (auto *integer = dyn_cast<ConstantInt>(&argument);
      integer && !argument.getType()->isVectorTy())
    parameter.number = integer->getValue().tryZExtValue();
  else if (auto *real = dyn_cast<ConstantFP>(&argument); real && !argument.getType()->isVectorTy())
    parameter.number = real->getValueAPF().bitcastToAPInt().tryZExtValue();
  if (!argument.getType()->isPointerTy())
    return parameter;

  SmallVector<const Value *, 4> objects;
  getUnderlyingObjects(&argument, objects);
  // The host can give a kernel no pointer but one into global memory.
  auto spaceOf = [&](const Value *object) {
    unsigned space = object->getType()->getPointerAddressSpace();
    return space == flat && isa<Argument>(object) && isEntryPoint(caller) &&
                   !cast<Argument>(object)->hasByRefAttr()
               ? global
               : space;
  };
  if (!objects.empty() && all_equal(map_range(objects, spaceOf)) && spaceOf(objects[0]) != flat)
    parameter.addressSpace = spaceOf(objects.front());
  parameter.isPromotable = any_of(objects, [&](const Value *object) {
    return isa<AllocaInst>(object) || (isa<Argument>(object) && !isEntryPoint(caller));
  });
  return parameter;
}

/// A call that is handed the pointer counts for nothing, since its callee may be promoted first.
bool readsLittle(const Argument &argument) {
  if (argument.hasByValAttr())
    return true;
  const DataLayout &layout = argument.getParent()->getDataLayout();
  SmallDenseSet<int64_t> offsets;
  SmallVector<std::pair<const Value *, int64_t>> work = {{&argument, 0}};
  while (!work.empty() && offsets.size() <= mostPromotedParts) {
    auto [pointer, offset] = work.pop_back_val();
    for (const User *user : pointer->users()) {
      APInt added(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
      auto *address = dyn_cast<GetElementPtrInst>(user);
      if (isa<LoadInst>(user))
        offsets.insert(offset);
      else if (address && address != pointer && address->accumulateConstantOffset(layout, added))
        work.emplace_back(address, added.getZExtValue() + offset);
      else if (!isa<CallBase>(user) || isa<MemIntrinsic>(user))
        return false;
    }
  }
  return offsets.size() <= mostPromotedParts;
}

void meet(Parameters &all, const Parameters &more) {
  if (all.empty())
    all = more;
  for (auto [known, other] : zip_equal(all, more)) {
    if (known.number != other.number)
      known.number.reset();
    if (known.addressSpace != other.addressSpace)
      known.addressSpace.reset();
    known.isPromotable |= other.isPromotable;
  }
}

} // namespace

DenseMap<SymbolId, Parameters> compareCalls(NativeProgram &program, const std::vector<bool> &live) {
  std::vector<DenseMap<SymbolId, Parameters>> found(program.threads());
  program.forEachFunction([&](SymbolId caller, Function &function, unsigned thread) {
    if (!live[caller])
      return;
    Workspace &workspace = program.workspace(thread);
    for (const Use *use : workspace.body(caller).globalUses) {
      auto *call = dyn_cast<CallBase>(use->getUser());
      const Function *callee = call && call->isCallee(use) ? call->getCalledFunction() : nullptr;
      if (!callee || !callee->hasLocalLinkage())
        continue;
      Parameters passed;
      for (unsigned position : seq<unsigned>(callee->arg_size()))
        passed.push_back(describeArgument(*call->getArgOperand(position), function));
      meet(found[thread][workspace.symbolOf(*callee)], passed);
    }
  });

  DenseMap<SymbolId, Parameters> all;
  for (const auto &own : found)
    for (const auto &[callee, parameters] : own)
      meet(all[callee], parameters);
  for (auto &[callee, parameters] : all) {
    auto &function = cast<Function>(program.global(callee));
    for (auto [argument, parameter] : zip_equal(function.args(), parameters)) {
      parameter.isPromotable = parameter.isPromotable && readsLittle(argument);
      // The callee then gets a pointer to a copy, and not the one that was passed.
      if (argument.hasPassPointeeByValueCopyAttr())
        parameter.addressSpace.reset();
    }
    // `ExpandVariadicsPass` gives a local function one parameter in place of the variable ones.
    if (function.isVarArg())
      parameters.push_back({.isPromotable = true});
  }
  return all;
}

} // namespace kerf
