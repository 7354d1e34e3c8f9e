// `nbarrier_init(n)` reserves the first n named barriers of a kernel, and each
// `named_barrier_allocate(n)` yields the first of n more.

#include "sycl/esimd/Stages.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace kerf::sycl::esimd {

constexpr StringLiteral initialize = "nbarrier_init", allocate = "named_barrier_allocate";

static bool isCallTo(StringRef builtin, const CallInst &call) {
  return builtinName(*call.getCalledFunction()) == builtin;
}

static uint64_t countOf(const CallInst &call) {
  return cast<ConstantInt>(call.getArgOperand(0))->getLimitedValue();
}

/// Gives ids to the kernel's allocations, and returns how many barriers it needs. A call may
/// already have an id in `firstIds`, if another kernel reaches it too.
static uint64_t countBarriers(Function &kernel, MapVector<CallInst *, uint64_t> &firstIds) {
  SetVector<Function *> reached;
  reached.insert(&kernel);
  SmallVector<CallInst *> allocations;
  uint64_t count = 0;
  for (size_t next = 0; next < reached.size(); ++next) {
    for (CallInst *call : callsIn(*reached[next])) {
      reached.insert(call->getCalledFunction());
      if (isCallTo(initialize, *call))
        count = std::max(count, countOf(*call));
      else if (isCallTo(allocate, *call))
        allocations.push_back(call);
    }
  }
  for (CallInst *call : allocations) {
    uint64_t &first = firstIds[call];
    first = std::max(first, count);
    count = first + countOf(*call);
  }
  return count;
}

Error allocateNamedBarriers(Module &module) {
  MapVector<CallInst *, uint64_t> firstIds;
  for (CallInst *call : callsIn(module)) {
    if (!isCallTo(initialize, *call) && !isCallTo(allocate, *call))
      continue;
    if (call->arg_empty() || !isa<ConstantInt>(call->getArgOperand(0)) ||
        (!call->use_empty() && !call->getType()->isIntegerTy()))
      return errorIn(*call->getFunction(), "the number of named barriers must be a constant");
    firstIds[call] = 0;
  }

  // A call has one id, so when one kernel raises it, the other kernels must count again. The ids
  // settle unless two kernels reach the same calls in opposite orders.
  for (size_t round = 0, calls = firstIds.size();; ++round) {
    auto before = to_vector(make_second_range(firstIds));
    for (Function *kernel : kernelsOf(module))
      kernel->addFnAttr("VCNamedBarrierCount", std::to_string(countBarriers(*kernel, firstIds)));
    if (equal(before, make_second_range(firstIds)))
      break;
    if (round > calls)
      return errorIn(*firstIds.front().first->getFunction(),
                     "kernels allocate the same named barriers in different orders");
  }

  for (auto [call, first] : firstIds) {
    if (!call->use_empty())
      call->replaceAllUsesWith(ConstantInt::get(
          call->getContext(), APInt(64, first).zextOrTrunc(call->getType()->getIntegerBitWidth())));
    call->eraseFromParent();
  }
  return Error::success();
}

} // namespace kerf::sycl::esimd
