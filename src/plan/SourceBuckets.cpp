// Each bucket starts a compiler, and simplifies its own copies of the helpers that its kernels
// share. So small buckets make an edit cheap and a cold build dear, and the size is chosen for
// which the two together cost least. Sizes go by powers of two, so that an edit seldom changes the
// choice.

#include "plan/SourceBuckets.h"

#include "index/Graph.h"
#include "plan/Buckets.h"

#include <cmath>

using namespace llvm;

namespace kerf {
namespace {

// Costs are in instructions after inlining. One takes about a tenth of a millisecond.
/// Without code generation an instruction costs half, and a bucket is read and written more often.
constexpr uint64_t startOfObject = 900, startOfBitcode = 2500;
/// So many of a helper's instructions, as the front end wrote them, cost as much as one.
constexpr uint64_t simplifiedPerInstruction = 8;
constexpr uint64_t mostAddedPercent = 20;

/// Returns whether code is generated for the function itself, and not only within its callers.
bool isEmitted(const Symbol &symbol) {
  return symbol.hasBody() &&
         (!symbol.isDiscardableIfUnused() || symbol.escapes() || symbol.staysOutOfLine);
}

class CostModel {
public:
  CostModel(const Index &index, const Grouping &grouping)
      : costOfStarting(grouping.rules.endsInBitcode ? startOfBitcode : startOfObject), index(index),
        copies(graphOfCalls(index, [&](SymbolId id) { return isCopied(grouping.sharing[id]); })),
        closures(copies) {}

  uint64_t costOf(ArrayRef<SymbolId> symbols) {
    uint64_t simplified = 0, emitted = 0;
    for (SymbolId id : closures.find(symbols)) {
      simplified += index[id].instructions;
      emitted += isEmitted(index[id]) ? index[id].inlinedSize : 0;
    }
    return costOfStarting + simplified / simplifiedPerInstruction + emitted;
  }

  const uint64_t costOfStarting;

private:
  const Index &index;
  Graph copies;
  ClosureFinder closures;
};

} // namespace

void packUnoptimized(const Index &index, Grouping &grouping, uint64_t size, bool mayGrow) {
  CostModel model(index, grouping);
  std::vector<SymbolId> all;
  for (Group &group : grouping.groups) {
    append_range(all, group.symbols);
    group.instructions = 0;
    for (SymbolId id : group.symbols)
      group.instructions += isEmitted(index[id]) ? index[id].inlinedSize : 0;
  }
  Group whole;
  llvm::sort(all);
  for (SymbolId id : all)
    whole.add(index, id);
  whole.instructions = model.costOf(all);

  std::vector<Group> best = {whole};
  double leastCost = 2.0 * static_cast<double>(whole.instructions);
  for (; size < whole.instructions; size *= 2) {
    Grouping packed{.groups = grouping.groups};
    packGroups(index, packed, {.usual = size, .most = size * 3 / 2});
    // The variables then need a compiler too. An edit is likelier to fall in a large bucket.
    uint64_t total = model.costOfStarting;
    double squares = 0;
    for (Group &bucket : packed.groups) {
      total += bucket.instructions = model.costOf(bucket.symbols);
      squares += std::pow(bucket.instructions, 2);
    }
    double cost = static_cast<double>(total) + squares / static_cast<double>(total);
    if (!mayGrow ||
        (cost < leastCost && total * 100 <= whole.instructions * (100 + mostAddedPercent))) {
      best = std::move(packed.groups);
      leastCost = cost;
    }
    if (!mayGrow)
      break;
  }
  grouping.groups = std::move(best);
}

} // namespace kerf
