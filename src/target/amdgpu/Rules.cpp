// AMDGPU fixes a kernel's registers, scratch and LDS when its object is assembled, from what it can
// see there. A piece that hides something from the back end still links, and then runs wrong.

#include "target/amdgpu/Rules.h"

#include "index/Graph.h"
#include "target/amdgpu/ResourceSymbols.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// A kernel lays out the LDS that it alone uses in the same way in any module. What a callee uses,
/// `AMDGPULowerModuleLDS` lays out for all kernels at once, from the whole call graph. Named
/// barriers are numbered likewise, `AMDGPUSwLowerLDS` takes over all LDS under ASan, and
/// `AMDGPUAlwaysInline` inlines a function that uses GDS.
std::vector<bool> findSharedUnloweredLds(const Index &index) {
  constexpr unsigned gds = 2;
  bool hasAsan = index.moduleFlags.contains("nosanitize_address");
  std::vector<bool> shared(index.symbols.size());
  for (const Symbol &user : index.symbols) {
    if (!user.hasBody())
      continue;
    for (SymbolId id : user.addresses) {
      const Symbol &variable = index[id];
      if (variable.isVariable() && !variable.hasAbsoluteAddress &&
          (variable.isWorkGroupMemory() ? hasAsan || !user.isKernel() || variable.holdsNamedBarrier
                                        : variable.addressSpace == gds && !user.isKernel()))
        shared[id] = true;
    }
  }
  return shared;
}

/// `AMDGPUExportKernelRuntimeHandles` exports the handle of an enqueued block, and its kernel.
bool isRuntimeHandle(const Symbol &symbol) {
  return symbol.section == ".amdgpu.kernel.runtime.handle";
}

/// `AMDGPUPrintfRuntimeBinding` numbers the formats of OpenCL's printf from 1 in each module.
bool hasUnloweredPrintf(const Index &index) {
  SymbolId printf = index.find("printf");
  return printf != noSymbol && !index[printf].isDefinition;
}

/// `AMDGPURemoveIncompatibleFunctions` deletes a function that needs a feature which the processor
/// lacks. The processor is not known here, but it can be taken to have what every kernel asks for.
void addRemovableFunctions(const Index &index, std::vector<Constraint> &constraints) {
  auto featuresOf = [&](SymbolId function) {
    return split(index.attribute(function, "target-features").value_or(""), ',');
  };
  DenseSet<uint32_t> kernelAttributes;
  StringMap<size_t> askedFor;
  for (SymbolId id : index.ids())
    if (index[id].isKernel() && kernelAttributes.insert(index[id].attributes).second)
      for (StringRef feature : featuresOf(id))
        ++askedFor[feature];

  std::vector<bool> isRemovable;
  for (SymbolId id : index.ids())
    isRemovable.push_back(index[id].hasBody() && index[id].addressTaken &&
                          any_of(featuresOf(id), [&](StringRef feature) {
                            return feature.starts_with("+") &&
                                   askedFor.lookup(feature) < kernelAttributes.size();
                          }));
  for (SymbolId id : index.ids())
    for (SymbolId used : index[id].addresses)
      if (isRemovable[used])
        constraints.push_back({Reason::RemovableFunction, {id, used}});
}

/// `AMDGPUAttributor` gives a function the loosest of its callers' values, and they set its budget
/// of registers.
constexpr StringLiteral launchAttributes[] = {"amdgpu-flat-work-group-size", "amdgpu-waves-per-eu"};

class AMDGPU final : public Target {
public:
  explicit AMDGPU(const Triple &triple) : triple(triple) {
    copiesCallees = countsCallees = optimizesLocalCalls = tailCallsKeepConvention = true;
    seesVariables = mergesObjects = true;
    inheritedAttributes = launchAttributes;
  }

  // LDS has an address only within a kernel, and the back end finds its lowering's tables by name.
  bool isPerPiece(const Symbol &variable) const override {
    return Target::isPerPiece(variable) || variable.isWorkGroupMemory() ||
           (variable.isLocal() && variable.isConstant && variable.name.starts_with("llvm.amdgcn."));
  }

  bool needsLowering(const Index &index, Cut cut) const override {
    return triple.getArch() != Triple::r600 &&
           (hasUnloweredPrintf(index) || is_contained(findSharedUnloweredLds(index), true) ||
            any_of(index.symbols, isRuntimeHandle) ||
            (cut == Cut::Functions && callGraphWillChange(index)));
  }

  Symbols findLoweredTogether(const Index &index) const override {
    std::vector<bool> marked = findSharedUnloweredLds(index);
    // For ASan the back end also adds calls to the sanitizer's runtime, and so needs all functions.
    bool marksAll = index.moduleFlags.contains("nosanitize_address") && is_contained(marked, true);
    // A kernel gets the LDS of all that it may call, and the last node stands for every target of
    // an indirect call.
    Graph uses(index.symbols.size() + 1);
    NodeId targets = index.symbols.size();
    marked.push_back(false);
    for (SymbolId id : index.ids()) {
      const Symbol &symbol = index[id];
      append_range(uses[id].needs, symbol.calls);
      // A function counts as such a target only in a module that takes its address.
      for (SymbolId used : symbol.addresses)
        if (symbol.isAlias() || !index[used].isKernel())
          uses[id].needs.push_back(used);
      if (symbol.hasIndirectCall() || !symbol.looseCalls.empty() || index.callsUndefined(symbol))
        uses[id].needs.push_back(targets);
      if (symbol.isIndirectTarget())
        uses[targets].needs.push_back(id);
      // Before LLVM 21 an attribute marked the kernel of an enqueued block.
      if (isRuntimeHandle(symbol) || (marksAll && symbol.hasBody()) ||
          (hasUnloweredPrintf(index) &&
           (symbol.name == "printf" || symbol.name == "__printf_alloc")) ||
          (symbol.isKernel() && index.attribute(id, "enqueued-block")))
        marked[id] = true;
      if (isRuntimeHandle(symbol))
        for (SymbolId kernel : symbol.mentions)
          marked[kernel] = true;
    }
    std::vector<bool> reaches = findReaching(uses, marked);
    Symbols together(make_filter_range(index.ids(), [&](SymbolId id) { return reaches[id]; }));
    if (hasUnloweredPrintf(index))
      together.push_back(printfTableOf(index));
    return together;
  }

  StringRef reasonToStayWhole(const Index &index) const override {
    if (triple.getOS() != Triple::AMDHSA)
      return "only the HSA runtime's metadata can be merged";
    auto readsFigures = [](const Symbol &symbol) {
      return any_of(symbol.assembly, namesResourceSymbol);
    };
    if (namesResourceSymbol(index.assembly) || any_of(index.symbols, readsFigures))
      return "its assembly names a resource symbol";
    return "";
  }

  // These are the names that `AMDGPUCtorDtorLowering` gives.
  SymbolId kernelOfList(const Index &index, StringRef list) const override {
    return index.find(list == "llvm.global_ctors" ? "amdgcn.device.init" : "amdgcn.device.fini");
  }

private:
  /// The back end inlines some calls, sees through internal aliases, and makes kernels that call
  /// the constructors. Each of these changes which function calls which.
  bool callGraphWillChange(const Index &index) const {
    auto lacksKernel = [&](const ListEntry &entry) {
      return entry.kind == ListKind::Constructors &&
             kernelOfList(index, index[entry.list].name) == noSymbol;
    };
    auto isInlinedOrResolved = [](const Symbol &symbol) {
      return symbol.inlinesCalls || (symbol.isAlias() && symbol.linkage == Linkage::Internal);
    };
    return any_of(index.listEntries, lacksKernel) || any_of(index.symbols, isInlinedOrResolved);
  }

  void addConstraints(const Index &index, std::vector<Constraint> &constraints) const override {
    SymbolId printf = index.find("printf");
    for (SymbolId id : index.ids()) {
      const Symbol &symbol = index[id];
      if (symbol.list == ListKind::Constructors)
        if (SymbolId kernel = kernelOfList(index, symbol.name); kernel != noSymbol)
          constraints.push_back({Reason::ConstructorOrder, {kernel, id}});
      // The runtime refuses a second table, and gives a buffer only to the kernels of the object
      // that has the table.
      if (symbol.mayUsePrintfBuffer)
        constraints.push_back({Reason::PrintfTable, {id, printfTableOf(index)}});
      // The back end turns a call of printf into one of the allocator.
      if (binary_search(symbol.calls, printf) ||
          (symbol.name == "__printf_alloc" && hasUnloweredPrintf(index)))
        constraints.push_back({Reason::PrintfFormats, {id, printfTableOf(index)}});
    }
    addRemovableFunctions(index, constraints);
  }

  Triple triple;
};

} // namespace

std::unique_ptr<Target> createAMDGPUTarget(const Triple &triple) {
  return std::make_unique<AMDGPU>(triple);
}

} // namespace kerf
