#include "toolchain/KernelIds.h"

#include "index/Graph.h"
#include "text/Edits.h"
#include "text/TextIndexer.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral needsNoId = " \"amdgpu-no-lds-kernel-id\"",
                        readsId = "@llvm.amdgcn.lds.kernel.id(";

/// The back end may have laid out the module's LDS already, or may have that still to do.
static std::vector<bool> findNeedingId(const TextModule &module, const Index &index) {
  auto isDynamicLds = [&](SymbolId id) {
    return index[id].isWorkGroupMemory() && !index[id].isDefinition;
  };
  // The last node stands for every target of an indirect call.
  NodeId targets = index.symbols.size();
  Graph calls(targets + 1);
  std::vector<bool> reads(calls.size());
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    reads[id] = symbol.isCallable() && (module.globals[id].body.contains(readsId) ||
                                        any_of(symbol.addresses, isDynamicLds));
    for (SymbolId callee : symbol.calls)
      calls[id].needs.push_back(index.resolve(callee));
    if (symbol.hasIndirectCall())
      calls[id].needs.push_back(targets);
    if (symbol.isCallable() && symbol.addressTaken)
      calls[targets].needs.push_back(id);
  }
  return findReaching(calls, reads);
}

Expected<std::string> withKernelIds(StringRef optimized) {
  if (!optimized.contains(needsNoId) || !optimized.contains(" addrspace(3) global "))
    return optimized.str();
  Expected<TextModule> module = TextModule::parse(optimized);
  Expected<Index> index = module ? indexText(*module) : module.takeError();
  if (!index)
    return index.takeError();

  // Other functions may share a function's group of attributes, so each gets a new one.
  std::vector<bool> needsId = findNeedingId(*module, *index);
  std::vector<Edit> edits;
  for (SymbolId id : index->ids()) {
    for (const Reference &use : module->referencesIn(module->globals[id].attributes)) {
      if (!needsId[id] || use.kind != Reference::Kind::Attributes)
        continue;
      auto [before, after] = module->attributeGroups[use.target].split(needsNoId);
      if (after.empty())
        continue;
      std::string group = "#" + utostr(module->attributeGroups.size() + id);
      edits.push_back({optimized.substr(use.offset, use.length), group});
      edits.push_back(
          {optimized.take_back(0), ("attributes " + group + " = " + before + after + "\n").str()});
    }
  }
  return applyEdits(optimized, std::move(edits));
}

} // namespace kerf
