#include "target/nvptx/Rules.h"

using namespace llvm;

namespace kerf {
namespace {

bool limitsRegisters(const Function &kernel) {
  return any_of(
      ArrayRef<StringRef>{"nvvm.maxntid", "nvvm.reqntid", "nvvm.minctasm", "nvvm.maxnreg"},
      [&](StringRef bound) { return kernel.hasFnAttribute(bound); });
}

class NVPTX final : public Target {
public:
  NVPTX() {
    copiesCallees = optimizesLocalCalls = true;
    plainSeparator = '_';
  }

  // A kernel's launch bounds limit its registers. ptxas holds a callee to that limit only if the
  // callee is local and its address is never taken, and nvlink refuses a callee that exceeds it.
  std::vector<std::pair<SymbolId, SymbolId>>
  callsAssembledTogether(const Index &index) const override {
    Graph calls(index.symbols.size());
    std::vector<NodeId> boundedKernels;
    for (SymbolId id : index.ids()) {
      calls[id].needs = index[id].calls;
      if (const Function *function = index[id].definedFunction();
          function && limitsRegisters(*function))
        boundedKernels.push_back(id);
    }
    std::vector<bool> isBounded(calls.size()), isLimited(calls.size());
    ClosureFinder closures(calls);
    for (SymbolId id : closures.find(boundedKernels)) {
      isBounded[id] = true;
      isLimited[id] = index[id].global->hasLocalLinkage() && !index[id].addressTaken;
    }

    std::vector<bool> leadsToLimited = findReaching(calls, isLimited);
    std::vector<std::pair<SymbolId, SymbolId>> together;
    for (SymbolId caller : index.ids())
      for (SymbolId callee : index[caller].calls)
        if (isLimited[callee] || (isBounded[caller] && leadsToLimited[callee]))
          together.emplace_back(caller, callee);
    return together;
  }
};

} // namespace

std::unique_ptr<Target> createNVPTXTarget() { return std::make_unique<NVPTX>(); }

} // namespace kerf
