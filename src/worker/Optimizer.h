#pragma once

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace kerf {

/// Runs the passes that lld runs at `--lto-O<level>`. Only in a worker: they read LLVM's options.
void optimize(llvm::Module &module, llvm::TargetMachine &machine, unsigned level);

} // namespace kerf
