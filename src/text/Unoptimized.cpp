// Before the optimizer, a function's length says little of what it costs: a kernel of ten lines may
// call a template of thousands, or unroll a loop 64 times. So each function's size is estimated as
// it will be once its callees are inlined and its loops unrolled. A wrong estimate makes buckets
// uneven, and never makes code wrong.

#include "text/Unoptimized.h"

#include "index/Graph.h"
#include "support/Words.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace kerf {
namespace {

/// The unroller's own limit, and the one that `#pragma unroll` gives it, are about these.
constexpr uint64_t mostUnrolled = 300, mostUnrolledByPragma = 16 << 10;
/// A loop with that pragma whose bound is a variable mostly has a constant one after inlining.
constexpr uint64_t usualTrips = 4;
/// AMDGPU's threshold for inlining comes to about this many instructions.
constexpr uint32_t mostInlined = 500;
constexpr uint64_t largestEstimate = 1 << 24;

/// An instruction, split at its first words.
struct Instruction {
  StringRef result, opcode, operands;

  explicit Instruction(StringRef line) {
    line = line.split(", !").first.ltrim();
    if (line.starts_with("%"))
      std::tie(result, line) = line.split(" = ");
    std::tie(opcode, operands) = line.split(' ');
  }

  uint64_t lastConstant() const {
    uint64_t value = 0;
    return to_integer(operands.rsplit(' ').second, value, 10) ? value : 0;
  }
};

class Estimator {
public:
  Estimator(const TextModule &module, const Index &index) : module(module), index(index) {}

  /// The function's callees must have their estimates.
  uint64_t estimate(const TextGlobal &function);

private:
  struct Block {
    uint64_t sizeBefore = 0, bound = 0;
  };

  uint64_t sizeOf(StringRef line, const Instruction &instruction) const;
  bool hasHint(StringRef branch, ArrayRef<StringRef> hints) const;
  void closeLoop(StringRef branch);

  const TextModule &module;
  const Index &index;
  DenseMap<StringRef, Block> blocks;
  uint64_t size = 0, step = 1;
};

/// Nearly all of a front end's loads, stores and casts serve local variables, and will go.
uint64_t Estimator::sizeOf(StringRef line, const Instruction &instruction) const {
  std::optional<uint32_t> callee = module.firstIn(line, Reference::Kind::Callee);
  if (!callee)
    return !hasWord("alloca addrspacecast load store br ret", instruction.opcode) &&
           !instruction.opcode.starts_with("#dbg_");
  if (*callee >= module.symbolCount) {
    StringRef name = module.globals[*callee].name;
    return !name.starts_with("llvm.lifetime.") && !name.starts_with("llvm.dbg.");
  }
  return index[*callee].staysOutOfLine ? 1 : index[*callee].inlinedSize;
}

bool Estimator::hasHint(StringRef branch, ArrayRef<StringRef> hints) const {
  std::optional<uint32_t> loop =
      module.firstIn(branch.split("!llvm.loop").second, Reference::Kind::Node);
  return loop && any_of(module.referencesIn(module.nodes[*loop]), [&](const Reference &property) {
           return property.kind == Reference::Kind::Node && any_of(hints, [&](StringRef hint) {
                    return module.nodes[property.target].contains(hint);
                  });
         });
}

/// A front end writes a loop's blocks in a row. The first compares the counter with its bound, and
/// the last adds the step.
void Estimator::closeLoop(StringRef branch) {
  auto header = blocks.find(branch.split("label %").second.split(',').first);
  if (header == blocks.end() || hasHint(branch, {"unroll.disable"}))
    return;
  bool isAskedFor = hasHint(branch, {"unroll.enable", "unroll.full", "unroll.count"});
  uint64_t body = size - header->second.sizeBefore;
  uint64_t trips =
      header->second.bound ? divideCeil(header->second.bound, step) : (isAskedFor ? usualTrips : 1);
  if (uint64_t unrolled = SaturatingMultiply(body, trips);
      unrolled <= (isAskedFor ? mostUnrolledByPragma : mostUnrolled))
    size += unrolled - body;
}

uint64_t Estimator::estimate(const TextGlobal &function) {
  blocks.shrink_and_clear();
  size = 0;
  StringRef label;
  for (StringRef line : split(function.body, '\n')) {
    if (!line.starts_with(" ")) {
      label = line.split(':').first;
      blocks[label] = {.sizeBefore = size};
      continue;
    }
    Instruction instruction(line);
    size += sizeOf(line, instruction);
    if (instruction.opcode == "icmp")
      blocks[label].bound = instruction.lastConstant();
    else if (instruction.opcode == "add")
      step = std::max<uint64_t>(instruction.lastConstant(), 1);
    else if (instruction.opcode == "br" && line.contains("!llvm.loop"))
      closeLoop(line);
  }
  return std::min(size, largestEstimate);
}

/// Returns the local variables of a function that are written and never read.
DenseSet<StringRef> findUnreadSlots(StringRef body) {
  DenseMap<StringRef, StringRef> slotOf;
  DenseSet<StringRef> read;
  SmallVector<Token, 64> tokens;
  for (StringRef line : split(body, '\n')) {
    Instruction instruction(line);
    StringRef cast = instruction.operands.split(" to ").first.rsplit(' ').second;
    if (instruction.opcode == "alloca")
      slotOf[instruction.result] = instruction.result;
    else if (instruction.opcode == "addrspacecast" && slotOf.lookup(cast) == cast)
      slotOf[instruction.result] = cast;
  }
  for (StringRef line : split(body, '\n')) {
    Instruction instruction(line);
    if (slotOf.contains(instruction.result) || instruction.opcode.starts_with("#dbg_") ||
        line.contains(" @llvm.lifetime.") || line.contains(" @llvm.dbg."))
      continue;
    tokenize(instruction.opcode == "store" ? instruction.operands.split(", ptr").first
                                           : instruction.operands,
             tokens);
    for (const Token &token : tokens)
      if (StringRef slot = slotOf.lookup(token.text); !slot.empty())
        read.insert(slot);
  }
  DenseSet<StringRef> unread;
  for (auto [name, slot] : slotOf)
    if (!read.contains(slot))
      unread.insert(name);
  return unread;
}

/// For `constexpr auto step = pick<T>(); step(x);` a front end stores the function's address, and
/// calls it by name. That store must not count as taking the address, or the function could not be
/// copied.
void discountUnreadAddresses(const TextModule &module, const TextGlobal &function, Symbol &symbol) {
  if (none_of(symbol.addresses, [&](SymbolId id) { return !module.globals[id].body.empty(); }))
    return;
  DenseSet<StringRef> unread = findUnreadSlots(function.body);
  for (StringRef line : split(function.body, '\n')) {
    if (!line.starts_with("  store ptr @"))
      continue;
    std::optional<uint32_t> stored = module.firstIn(line, Reference::Kind::Address);
    StringRef slot = line.split(", align").first.rsplit(' ').second;
    // Until the index is complete, `addresses` has an entry for each use.
    if (auto *use = find(symbol.addresses, stored); use != symbol.addresses.end() &&
                                                    !module.globals[*use].body.empty() &&
                                                    unread.contains(slot)) {
      symbol.calls.push_back(*use);
      symbol.addresses.erase(use);
    }
  }
}

} // namespace

void describeUnoptimized(const TextModule &module, Index &index) {
  Graph calls = graphOfCalls(index);
  std::vector<unsigned> callSites(calls.size());
  for (SymbolId id : index.ids()) {
    for (SymbolId callee : index[id].calls)
      ++callSites[callee];
    discountUnreadAddresses(module, module.globals[id], index.symbols[id]);
  }
  Estimator estimator(module, index);
  Components components = findComponents(calls);
  for (SymbolId id : reverse(components.order)) {
    Symbol &symbol = index.symbols[id];
    if (!symbol.hasBody())
      continue;
    symbol.inlinedSize = estimator.estimate(module.globals[id]);
    // A function that keeps its variables in registers is from a device library. It is
    // optimized already, and will not shrink to a third as the others do.
    StringRef body = module.globals[id].body;
    bool isOptimized = body.contains(" = phi ") && !body.contains(" = alloca ");
    symbol.staysOutOfLine =
        symbol.isNoInline || (!symbol.isAlwaysInline && callSites[id] > 1 &&
                              symbol.inlinedSize > mostInlined * (isOptimized ? 1 : 3));
  }
}

/// The rule is that of `mustPreserveGV` in `AMDGPUTargetMachine.cpp`.
void expectInternalizing(Index &index) {
  for (Symbol &symbol : index.symbols)
    if (symbol.isCallable() && symbol.isDefinedForLinker() && !symbol.isLocal() &&
        symbol.listedIn.empty() && !symbol.name.starts_with("__asan_") &&
        !symbol.name.starts_with("__sanitizer_"))
      symbol.linkage = Linkage::Internal;
}

} // namespace kerf
