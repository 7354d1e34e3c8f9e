#include "target/amdgpu/Machine.h"

#include "ir/Passes.h"
#include "target/amdgpu/ModulePasses.h"

#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace llvm;

namespace kerf {

std::unique_ptr<TargetMachine> createAMDGPUMachine(const Triple &triple, StringRef cpu) {
  if (!triple.isAMDGPU())
    return nullptr;
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
  });
  std::string unused;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, cpu, "", TargetOptions(), std::nullopt));
}

std::optional<std::string> defaultDataLayout(StringRef triple) {
  if (std::unique_ptr<TargetMachine> machine = createAMDGPUMachine(Triple(triple), ""))
    return machine->createDataLayout().getStringRepresentation();
  return std::nullopt;
}

Error lowerForAMDGPU(Module &module, const Triple &triple, StringRef cpu) {
  std::unique_ptr<TargetMachine> machine = createAMDGPUMachine(triple, cpu);
  module.setDataLayout(machine->createDataLayout());
  if (module.getTargetTriple().empty())
    module.setTargetTriple(triple);
  return reportingErrors(module,
                         [&] { return runModulePasses(module, *machine, Processor::Open); });
}

} // namespace kerf
