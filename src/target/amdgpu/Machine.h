// What a split asks of the linked LLVM's AMDGPU back end, in kerf's own process.

#pragma once

#include "support/Error.h"

#include <memory>
#include <optional>

namespace llvm {
class Module;
class TargetMachine;
class Triple;
} // namespace llvm

namespace kerf {

/// Returns null unless the triple is AMDGPU's. `cpu` matters only to functions that name none.
std::unique_ptr<llvm::TargetMachine> createAMDGPUMachine(const llvm::Triple &triple,
                                                         llvm::StringRef cpu);

/// Returns the data layout that the back end gives a module without one, if the triple is AMDGPU's.
/// On no other target does that bear on a cut.
std::optional<std::string> defaultDataLayout(llvm::StringRef triple);

/// Takes the back end's decisions for the whole module, as far as the processor has no say in them.
Error lowerForAMDGPU(llvm::Module &module, const llvm::Triple &triple, llvm::StringRef cpu);

} // namespace kerf
