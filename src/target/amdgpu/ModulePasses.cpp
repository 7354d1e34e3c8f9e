// The passes are taken from the back end's own pipeline, so that they follow its release and its
// options. `AMDGPUPassConfig::addIRPasses` ends its work on the whole module with these:
//
//   always-inline, then: export kernel handles, lower named barriers, lower LDS for ASan, lower LDS

#include "target/amdgpu/ModulePasses.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace kerf {
namespace {

struct PassList : legacy::PassManagerBase {
  void add(Pass *pass) override { passes.emplace_back(pass); }

  std::vector<std::unique_ptr<Pass>> passes;
};

bool isNamed(const Pass &pass, StringRef name) {
  const PassInfo *info = Pass::lookupPassInfo(pass.getPassID());
  return info && info->getPassArgument() == name;
}

} // namespace

Error runModulePasses(Module &module, TargetMachine &machine, Processor processor) {
  PassList pipeline;
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  TargetPassConfig *config =
      static_cast<CodeGenTargetMachineImpl &>(machine).createPassConfig(pipeline);
  config->setDisableVerify(true);
  passes.add(config);
  if (config->addISelPasses())
    return makeError("the target cannot select instructions");

  bool hasInlined = false;
  for (std::unique_ptr<Pass> &pass : pipeline.passes) {
    bool isModulePass = pass->getPassKind() == PT_Module;
    if (hasInlined && !isModulePass) {
      passes.run(module);
      return Error::success();
    }
    hasInlined |= isNamed(*pass, "always-inline");
    if (processor == Processor::Known ||
        (isModulePass && !isNamed(*pass, "pre-isel-intrinsic-lowering")))
      passes.add(pass.release());
  }
  return makeError("this LLVM's code generator has no always-inline pass, by which kerf finds its "
                   "module passes");
}

} // namespace kerf
