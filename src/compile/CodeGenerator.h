#pragma once

#include "compile/Messages.h"
#include "compile/Options.h"

#include <memory>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace kerf {

/// LLVM's back end, inside a worker.
class CodeGenerator {
public:
  /// Sets LLVM's global options, so a process can make only one.
  static Expected<std::unique_ptr<CodeGenerator>> create(const CodegenOptions &options);
  ~CodeGenerator();

  UnitResult compile(const UnitRequest &request);

private:
  CodeGenerator(const CodegenOptions &options, std::unique_ptr<llvm::TargetMachine> machine);

  Error serve(llvm::Module &module, const UnitRequest &request, UnitResult &result);
  Error emit(llvm::Module &module, const UnitRequest &request, UnitResult &result);

  CodegenOptions options;
  /// Kept from unit to unit: its subtargets take longer to build than most units do.
  std::unique_ptr<llvm::TargetMachine> machine;
};

} // namespace kerf
