#include "ir/Reads.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace kerf {

static bool readsThrough(const Use &use) {
  const User *user = use.getUser();
  // An address that is stored to the stack counts as read, because value numbering can find it
  // again.
  if (auto *store = dyn_cast<StoreInst>(user))
    return use == store->getValueOperand() &&
           isa<AllocaInst>(store->getPointerOperand()->stripInBoundsOffsets());
  // The back end expands intrinsics, memcmp and printf, but never looks into a callee that has a
  // body.
  if (auto *call = dyn_cast<CallBase>(user)) {
    const Function *callee = call->getCalledFunction();
    return callee && callee->isDeclaration();
  }
  return isa<LoadInst>(user);
}

Read findRead(const Use &use) {
  Read found = Read::None;
  SmallVector<std::pair<const Use *, Read>, 8> work = {{&use, Read::Fixed}};
  SmallDenseSet<std::pair<const User *, Read>, 8> seen;
  while (!work.empty() && found != Read::Fixed) {
    auto [at, read] = work.pop_back_val();
    const User *user = at->getUser();
    if (readsThrough(*at))
      found = read;
    if (auto *address = dyn_cast<GetElementPtrInst>(user);
        address && !address->hasAllConstantIndices())
      read = Read::Indexed;
    if (isa<GetElementPtrInst, CastInst, SelectInst, PHINode, FreezeInst>(user) &&
        seen.insert({user, read}).second)
      for (const Use &next : user->uses())
        work.emplace_back(&next, read);
  }
  return found;
}

bool isBlindToVariables(const Instruction &instruction) {
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return isa<Constant>(store->getPointerOperand());
  return !isa<CallBase>(instruction) && !instruction.mayReadOrWriteMemory();
}

} // namespace kerf
