#include "worker/Optimizer.h"

#include "ir/Body.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;

namespace kerf {

static void runPipeline(Module &module, TargetMachine &machine, unsigned level) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  // It is these that leave `optnone` functions alone.
  PassInstrumentationCallbacks callbacks;
  StandardInstrumentations instruments(module.getContext(), /*DebugLogging=*/false);
  instruments.registerCallbacks(callbacks, &modules);

  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = level > 1;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  const OptimizationLevel levels[] = {OptimizationLevel::O0, OptimizationLevel::O1,
                                      OptimizationLevel::O2, OptimizationLevel::O3};
  builder.buildLTODefaultPipeline(levels[level], /*ExportSummary=*/nullptr).run(module, modules);
}

void optimize(Module &module, TargetMachine &machine, unsigned level) {
  // The pipeline ends by dropping what `available_externally` variables show, but the back end has
  // to see it too. A variable in no module keeps each value alive meanwhile.
  std::vector<std::unique_ptr<GlobalVariable>> shown;
  for (GlobalVariable &variable : module.globals()) {
    if (!variable.hasAvailableExternallyLinkage())
      continue;
    bool hasAddresses = false;
    forEachGlobal(*variable.getInitializer(), [&](GlobalValue &) { hasAddresses = true; });
    if (!hasAddresses)
      shown.emplace_back(new GlobalVariable(variable.getValueType(), /*isConstant=*/true,
                                            GlobalValue::ExternalLinkage, variable.getInitializer(),
                                            variable.getName()));
  }

  runPipeline(module, machine, level);

  for (const std::unique_ptr<GlobalVariable> &kept : shown) {
    if (GlobalVariable *variable = module.getNamedGlobal(kept->getName())) {
      variable->setInitializer(kept->getInitializer());
      variable->setLinkage(GlobalValue::AvailableExternallyLinkage);
    }
  }
}

} // namespace kerf
