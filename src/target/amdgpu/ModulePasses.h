#pragma once

#include "support/Error.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace kerf {

/// Whether the machine has the processor that the code will be generated for.
enum class Processor : uint8_t { Known, Open };

/// Runs the start of AMDGPU's code generator, up to the last pass that takes decisions for the
/// whole module. A second run, in each piece, then finds nothing left to decide. While the
/// processor is open, the passes that expand instructions for it are left out.
Error runModulePasses(llvm::Module &module, llvm::TargetMachine &machine, Processor processor);

} // namespace kerf
