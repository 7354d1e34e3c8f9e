// The pipeline is LLVM's own, so that it follows the release. kerf only watches it go by, and knows
// these places in it by the names of their passes:
//
//   ... inliner | ... GlobalsAA | function passes | EliminateAvailableExternally ... | attributor
//
// That run of function passes is half of the time. A large group leaves it to its units, which run
// it in parallel and are cached. A function with an indirect call is not left to them: the passes
// may find its callee, and a unit's callees must be known when it is cut.

#include "worker/Optimizer.h"

#include "ir/Body.h"
#include "worker/GroupBorder.h"

#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;

namespace kerf {

namespace {

class Watcher {
public:
  Watcher(Module &module, Work work, GroupBorder &border, ModuleAnalysisManager &analyses)
      : module(module), work(work), border(border), analyses(analyses) {}

  /// Is told of each pass on the whole module, whether that will run or not.
  void reach(StringRef pass) {
    if (pass.contains("GlobalsAA")) {
      isInFunctionPasses = true;
      if (work == Work::StartOptimizing)
        markIndirectCallers();
    } else if (pass == "EliminateAvailableExternallyPass") {
      isInFunctionPasses = false;
    }
    // A unit has its own copy of the LDS that other units take the address of, and this analysis
    // would find that no pointer can lead to it.
    if (work == Work::FinishAndGenerate) {
      PreservedAnalyses others = PreservedAnalyses::all();
      others.abandon<GlobalsAA>();
      analyses.invalidate(module, others);
    }

    if (hasMetAttributor)
      takeOnce(hasLeftAttributor, &GroupBorder::afterAttributor);
    bool inherits = pass == "InternalizePass" || pass == "AMDGPUAttributorPass";
    if (inherits || (pass == "GlobalOptPass" && hasMetInliner))
      takeOnce(hasInlined, &GroupBorder::afterInlining);
    if (inherits)
      takeOnce(hasInherited, &GroupBorder::beforeInheriting);
    if (pass == "AMDGPUAttributorPass")
      takeOnce(hasMetAttributor, &GroupBorder::beforeAttributor);
    hasMetInliner |= pass == "ModuleInlinerWrapperPass" || pass == "ModuleInlinerPass";
  }

  /// The function is null for a pass on more than one.
  bool runs(const Function *function) const {
    bool isLeftToUnits = isInFunctionPasses && function && !function->hasFnAttribute(finished);
    return work == Work::FinishAndGenerate ? isLeftToUnits
                                           : !(work == Work::StartOptimizing && isLeftToUnits);
  }

  void finish() {
    reach("");
    takeOnce(hasInlined, &GroupBorder::afterInlining);
  }

private:
  static constexpr StringLiteral finished = "kerf-finished";

  void markIndirectCallers() {
    auto isIndirect = [](const Instruction &instruction) {
      auto *call = dyn_cast<CallBase>(&instruction);
      return call && call->isIndirectCall();
    };
    for (Function &function : module)
      if (any_of(instructions(function), isIndirect))
        function.addFnAttr(finished);
  }

  void takeOnce(bool &isTaken, void (GroupBorder::*step)()) {
    if (border.isEmpty() || std::exchange(isTaken, true))
      return;
    analyses.invalidate(module, PreservedAnalyses::none());
    (border.*step)();
  }

  Module &module;
  Work work;
  GroupBorder &border;
  ModuleAnalysisManager &analyses;
  bool isInFunctionPasses = false, hasMetInliner = false, hasInlined = false, hasInherited = false;
  bool hasMetAttributor = false, hasLeftAttributor = false;
};

bool isModule(const Any &unit) { return any_cast<const Module *>(&unit) != nullptr; }

const Function *functionOf(const Any &unit) {
  if (const auto *loop = any_cast<const Loop *>(&unit))
    return (*loop)->getHeader()->getParent();
  const auto *function = any_cast<const Function *>(&unit);
  return function ? *function : nullptr;
}

void runPipeline(Module &module, Work work, GroupBorder &border, TargetMachine *machine,
                 unsigned level) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  // It is these that leave `optnone` functions alone.
  PassInstrumentationCallbacks callbacks;
  StandardInstrumentations instruments(module.getContext(), /*DebugLogging=*/false);
  instruments.registerCallbacks(callbacks, &modules);

  Watcher watcher(module, work, border, modules);
  if (work == Work::StartOptimizing || work == Work::FinishAndGenerate || !border.isEmpty()) {
    auto reach = [&](StringRef pass, const Any &unit) {
      if (isModule(unit))
        watcher.reach(pass);
    };
    callbacks.registerBeforeSkippedPassCallback(reach);
    callbacks.registerBeforeNonSkippedPassCallback(reach);
    callbacks.registerShouldRunOptionalPassCallback(
        [&](StringRef, const Any &unit) { return watcher.runs(functionOf(unit)); });
  }

  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = level > 1;
  PassBuilder builder(machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  const OptimizationLevel levels[] = {OptimizationLevel::O0, OptimizationLevel::O1,
                                      OptimizationLevel::O2, OptimizationLevel::O3};
  builder.buildLTODefaultPipeline(levels[level], /*ExportSummary=*/nullptr).run(module, modules);
  watcher.finish();
}

} // namespace

std::vector<Summary> optimize(Module &module, const TaskRequest &request, TargetMachine *machine,
                              unsigned level) {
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

  GroupBorder border(module, request);
  border.beforeOptimizing();
  runPipeline(module, request.work, border, machine, level);

  for (const std::unique_ptr<GlobalVariable> &kept : shown) {
    if (GlobalVariable *variable = module.getNamedGlobal(kept->getName())) {
      variable->setInitializer(kept->getInitializer());
      variable->setLinkage(GlobalValue::AvailableExternallyLinkage);
    }
  }
  return border.afterOptimizing();
}

} // namespace kerf
