#include "plan/OpenMpRuntime.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

static bool isEntryToRuntime(const Symbol &symbol) {
  StringRef name = symbol.name;
  return symbol.isCallable() && (name.starts_with("__kmpc_") || name.starts_with("__llvm_omp_") ||
                                 name.starts_with("_ZN4ompx"));
}

Symbols findRuntimeHelpers(const Index &index) {
  constexpr StringLiteral names =
      "get_hardware_thread_id_in_block get_hardware_num_threads_in_block get_warp_size "
      "barrier_simple_spmd barrier_simple_generic kernel_parallel kernel_end_parallel";
  Symbols helpers;
  for (StringRef name : split(names, ' '))
    if (SymbolId id = index.find(("__kmpc_" + name).str()); id != noSymbol && index[id].hasBody())
      helpers.push_back(id);
  return helpers;
}

std::vector<bool> findUsersOwn(const Index &index) {
  std::vector<bool> isOwn(index.symbols.size());
  std::vector<SymbolId> reached;
  for (SymbolId id : index.ids())
    if (!index[id].isLocal() || !index[id].listedIn.empty() || index[id].namedInAssembly)
      reached.push_back(id);
  while (!reached.empty()) {
    SymbolId id = reached.back();
    reached.pop_back();
    if (!isOwn[id] && !isEntryToRuntime(index[id])) {
      isOwn[id] = true;
      append_range(reached, index[id].references());
    }
  }
  return isOwn;
}

Graph graphUpToRuntime(const Index &index) {
  Graph uses(index.symbols.size());
  for (SymbolId id : index.ids())
    if (!isEntryToRuntime(index[id]))
      append_range(uses[id].needs, index[id].references());
  return uses;
}

static bool dissolves(StringRef name) {
  constexpr StringLiteral starts = "target_init target_deinit global_thread_num get_hardware_ "
                                   "distribute_static_ for_static_ parallel_51 parallel_60";
  return name.consume_front("__kmpc_") &&
         any_of(split(starts, ' '), [&](StringRef start) { return name.starts_with(start); });
}

Symbols findEntangledKernels(const Index &index) {
  Graph uses = graphUpToRuntime(index);
  ClosureFinder finder(uses);
  std::vector<std::pair<SymbolId, Symbols>> closures;
  std::vector<unsigned> users(index.symbols.size());
  for (SymbolId id : index.ids())
    if (index[id].isKernel() && index[id].isDefinition)
      for (SymbolId used : closures.emplace_back(id, Symbols(finder.find(id))).second)
        ++users[used];

  auto entangles = [&](SymbolId id) {
    const Symbol &symbol = index[id];
    if (isEntryToRuntime(symbol))
      return !dissolves(symbol.name);
    // Only a kernel in generic mode has wrappers.
    return symbol.isWorkGroupMemory() || (symbol.isFunction() && users[id] > 1) ||
           (isOutlined(symbol) && withoutNumber(symbol.name).ends_with("_wrapper"));
  };
  auto isLoop = [&](SymbolId id) { return index[id].name.starts_with("__kmpc_for_static_init"); };
  Symbols kernels;
  for (const auto &[kernel, closure] : closures)
    if (any_of(closure, entangles) || none_of(closure, isLoop))
      kernels.push_back(kernel);
  return kernels;
}

/// A name that is not known here only ties more kernels together.
bool isOutlined(const Symbol &function) {
  StringRef name = withoutNumber(function.name);
  return function.isCallable() && function.isLocal() &&
         (name.ends_with("_omp_outlined") || name.contains("_omp_outlined.") ||
          name.contains("_omp_outlined_") || name.starts_with("_omp_reduction_") ||
          name.starts_with(".omp_") || name.contains("..omp_par"));
}

} // namespace kerf
