// What each kind of target requires of a split. The rest of kerf asks this, and names no target.

#pragma once

#include "index/Graph.h"
#include "ir/NativeProgram.h"

namespace kerf {

enum class Cut : uint8_t {
  /// Each with the bodies of its callees.
  Parts,
  /// Each function by itself.
  Functions,
};

class Target {
public:
  /// `cpu` matters only to functions that name none.
  static std::unique_ptr<Target> create(llvm::StringRef triple, llvm::StringRef cpu = "");
  virtual ~Target() = default;

  /// A part defines all that its functions call, since the back end compiles a caller with its
  /// callees in view.
  bool copiesCallees = false;
  /// A kernel's resources cover the targets of its indirect calls only if its part defines them.
  bool countsIndirectTargets = false;
  /// A local function whose address is never taken gets a convention of its own.
  bool optimizesLocalCalls = false;
  /// Unless it is tail-called.
  bool tailCallsKeepConvention = false;
  /// The size and value of a variable bear on its users' code, and a piece can be shown them.
  bool seesVariables = false;
  /// Stands for whatever a symbol's name may not have, or 0 if any name will do.
  char plainSeparator = 0;
  /// Named metadata that only one linkable part may have.
  llvm::StringRef uniqueMetadataName;

  /// Whether each part that uses the variable has its own, as it has no address to share.
  virtual bool isPerPiece(const llvm::GlobalVariable &variable) const;

  /// Whether the back end would take a whole-program decision that parts cannot take alone.
  virtual bool needsLowering(const NativeProgram &, Cut) const { return false; }
  /// Takes those decisions, as far as they do not depend on the processor.
  virtual Error lower(llvm::Module &) const { return Error::success(); }
  /// By symbol: whether the back end may delete the function, for a feature that the processor
  /// lacks.
  virtual std::vector<bool> findRemovableFunctions(const Index &index) const {
    return std::vector<bool>(index.symbols.size());
  }
  /// The calls whose two ends the assembler must see at once, with a local callee left local.
  virtual std::vector<std::pair<SymbolId, SymbolId>> callsAssembledTogether(const Index &) const {
    return {};
  }

  /// The kernel that the back end generates from a list of constructors, or "".
  virtual llvm::StringRef kernelOfList(llvm::StringRef /*list*/) const { return ""; }

  /// The functions that must be in the part that has `uniqueMetadataName`.
  virtual Symbols uniqueMetadataUsers(const NativeProgram &) const { return {}; }

  /// `wanted`, or the nearest name that an external symbol may have.
  std::string externalName(const llvm::Twine &wanted) const;

  /// By symbol. Costs are the sums of LLVM's code size estimates.
  std::vector<Weight> weigh(NativeProgram &program) const;

protected:
  using CostFunction = std::function<Cost(const llvm::Function &)>;
  /// For use on one thread.
  virtual CostFunction makeCostFunction() const;
};

/// A kernel or an AMDGPU shader: what a runtime starts.
bool isEntryPoint(const llvm::Function &function);

/// Whether the variable is memory that a work-group has to itself for the length of a launch.
bool isWorkGroupMemory(const llvm::GlobalVariable &variable);

/// The data layout that the back end gives a module without one, where it bears on a split.
std::optional<std::string> defaultDataLayout(llvm::StringRef triple);

} // namespace kerf
