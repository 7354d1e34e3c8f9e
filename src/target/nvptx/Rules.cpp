#include "target/nvptx/Rules.h"

#include "index/Graph.h"

using namespace llvm;

namespace kerf {
namespace {

bool limitsRegisters(const Index &index, SymbolId kernel) {
  return any_of(
      ArrayRef<StringRef>{"nvvm.maxntid", "nvvm.reqntid", "nvvm.minctasm", "nvvm.maxnreg"},
      [&](StringRef bound) { return index.attribute(kernel, bound); });
}

class NVPTX final : public Target {
public:
  NVPTX() {
    copiesCallees = optimizesLocalCalls = true;
    plainSeparator = '_';
  }

  // A kernel's launch bounds limit its registers. ptxas holds a callee to that limit only if the
  // callee is local and its address is never taken, and nvlink refuses a callee that exceeds it.
  void addConstraints(const Index &index, std::vector<Constraint> &constraints) const override {
    Graph calls(index.symbols.size());
    std::vector<NodeId> boundedKernels;
    for (SymbolId id : index.ids()) {
      calls[id].needs = index[id].calls;
      if (index[id].hasBody() && limitsRegisters(index, id))
        boundedKernels.push_back(id);
    }
    std::vector<bool> isBounded(calls.size()), isLimited(calls.size());
    ClosureFinder closures(calls);
    for (SymbolId id : closures.find(boundedKernels)) {
      isBounded[id] = true;
      isLimited[id] = index[id].isLocal() && !index[id].addressTaken;
    }

    std::vector<bool> leadsToLimited = findReaching(calls, isLimited);

    for (SymbolId caller : index.ids())
      for (SymbolId callee : index[caller].calls)
        if (isLimited[callee] || (isBounded[caller] && leadsToLimited[callee]))
          constraints.push_back({Reason::LaunchBounds, {caller, callee}});
  }
};

} // namespace

std::unique_ptr<Target> createNVPTXTarget() { return std::make_unique<NVPTX>(); }

} // namespace kerf
