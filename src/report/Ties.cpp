#include "report/Ties.h"

#include "plan/LinkGroups.h"
#include "plan/OpenMpRuntime.h"
#include "plan/Units.h"
#include "support/Demangle.h"
#include "support/Json.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {
namespace {

/// A bond is a symbol that holds others in its piece, all for one reason.
struct Bond {
  StringRef symbol, reason;
  size_t holds;
};

std::vector<Bond> strongestBonds(const Timeline::Task &piece) {
  constexpr size_t most = 5;
  MapVector<std::pair<StringRef, StringRef>, size_t> counts;
  for (const NamedTie &tie : piece.ties)
    for (StringRef symbol : {StringRef(tie.second), StringRef(tie.first)})
      ++counts[{symbol, tie.reason}];
  std::vector<Bond> bonds;
  for (const auto &[key, holds] : counts)
    bonds.push_back({key.first, key.second, holds});
  std::ranges::stable_sort(bonds, std::greater(), &Bond::holds);
  // Each tie has two ends, and the end that holds nothing else says nothing new.
  DenseSet<StringRef> reasons;
  erase_if(bonds, [&](const Bond &bond) {
    return !reasons.insert(bond.reason).second && bond.holds == 1;
  });
  bonds.resize(std::min(bonds.size(), most));
  return bonds;
}

/// Prints the ties that lead from `symbol` to the function that the piece is named after.
void printChain(const Timeline::Task &piece, StringRef symbol, raw_ostream &stream) {
  using Step = std::pair<StringRef, const NamedTie *>;
  DenseMap<StringRef, SmallVector<Step, 1>> steps;
  for (const NamedTie &tie : piece.ties) {
    steps[tie.first].emplace_back(tie.second, &tie);
    steps[tie.second].emplace_back(tie.first, &tie);
  }
  StringRef end = piece.functions ? StringRef(piece.name) : StringRef(moduleName);
  MapVector<StringRef, Step> towardsEnd;
  towardsEnd[end] = {};
  for (size_t next = 0; next < towardsEnd.size(); ++next) {
    StringRef at = towardsEnd.begin()[static_cast<ptrdiff_t>(next)].first;
    for (auto [other, tie] : steps.lookup(at))
      towardsEnd.insert({other, {at, tie}});
  }
  for (Step step = towardsEnd.lookup(symbol); step.second; step = towardsEnd.lookup(step.first))
    stream << "  it stays with " << withReadableName(step.first) << ", as " << step.second->reason
           << '\n';
}

/// Returns the name of the piece's symbol that is called `name`, mangled or not.
std::optional<StringRef> findIn(const Timeline::Task &piece, StringRef name) {
  SetVector<StringRef> symbols;
  symbols.insert(piece.name);
  for (const NamedTie &tie : piece.ties)
    symbols.insert_range(ArrayRef<StringRef>{tie.first, tie.second});
  if (symbols.contains(name))
    return name;
  for (StringRef symbol : symbols)
    if (isCalled(symbol, name))
      return symbol;
  return std::nullopt;
}

} // namespace

std::vector<Timeline::Task> findPieces(Program &program, const Target &target, Policy policy) {
  const Index &index = program.index();
  std::vector<Timeline::Task> pieces;
  auto add = [&](const auto &piece) {
    pieces.push_back({.name = piece.name(index).str(),
                      .functions = piece.functions,
                      .instructions = piece.instructions,
                      .ties = nameTies(index, piece),
                      .optimizes = policy == Policy::Groups});
  };
  if (policy == Policy::Units) {
    bool isWhole = !target.reasonToStayWhole(index).empty();
    for_each(formUnits(index, target, isWhole), add);
  } else {
    GroupRules rules{.untying = target.countsCallees ? Untying::BySummaries : Untying::ByCopying,
                     .largeWeight = linkBucketSize};
    Grouping grouping = reasonForOneGroup(index, target).empty() && !isOpenMp(index)
                            ? formGroups(index, target, /*whole=*/false, rules)
                            : formGroups(index, target, /*whole=*/true);
    for_each(grouping.groups, add);
    add(grouping.variables);
  }
  return pieces;
}

Error explainTies(ArrayRef<Timeline::Task> pieces, StringRef name, raw_ostream &stream) {
  bool isInAny = false;
  for (const Timeline::Task &piece : pieces) {
    std::optional<StringRef> symbol = findIn(piece, name);
    if (!symbol)
      continue;
    isInAny = true;
    stream << formatv("{0} is in the bucket of {1}, which has {2} function{3} to {4}\n",
                      withReadableName(*symbol), withReadableName(piece.name), piece.functions,
                      piece.functions == 1 ? "" : "s", piece.optimizes ? "optimize" : "compile");
    printChain(piece, *symbol, stream);
    for (const Bond &bond : strongestBonds(piece))
      stream << formatv("  {0} holds {1} in it, as {2}\n", withReadableName(bond.symbol),
                        bond.holds, bond.reason);
  }
  return isInAny ? Error::success() : makeError("nothing ties a symbol '" + name + "' to a bucket");
}

json::Array describeTies(ArrayRef<Timeline::Task> pieces) {
  constexpr size_t mostListed = 20;
  SmallVector<const Timeline::Task *> tied;
  for (const Timeline::Task &piece : pieces)
    if (piece.functions > 1 && !piece.ties.empty())
      tied.push_back(&piece);
  std::ranges::stable_sort(tied, std::greater(), &Timeline::Task::instructions);

  json::Array list;
  for (const Timeline::Task *piece : ArrayRef(tied).take_front(mostListed)) {
    json::Array bonds;
    for (const Bond &bond : strongestBonds(*piece))
      bonds.push_back(json::Object{{"name", jsonText(readableName(bond.symbol))},
                                   {"holds", bond.holds},
                                   {"reason", jsonText(bond.reason)}});
    list.push_back(json::Object{{"kind", piece->optimizes ? "group" : "unit"},
                                {"name", jsonText(readableName(piece->name))},
                                {"functions", piece->functions},
                                {"instructions", piece->instructions},
                                {"bonds", std::move(bonds)}});
  }
  return list;
}

} // namespace kerf
