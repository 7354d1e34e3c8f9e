// Compiles an AMDGPU function as if its callees were in its module.
//
// The back end compiles callees first, and a caller then learns two things from each: the registers
// that it leaves alone, and its resource figures, which are symbols of the assembler:
//
//   .set callee.num_vgpr, 51
//   .set kernel.num_vgpr, max(32, callee.num_vgpr)
//
// Those two are a summary. Here each callee is a stub that is never emitted, and small passes among
// LLVM's own put the summaries where the callees would have left them. The same passes collect the
// summaries of the functions that are compiled.

#include "target/amdgpu/Summaries.h"

#include "ir/Indexer.h"
#include "ir/SymbolMap.h"
#include "target/amdgpu/ResourceSymbols.h"

#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/RegisterUsageInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"

#include <cstring>

using namespace llvm;

namespace kerf {
namespace {

struct Contents {
  std::array<int64_t, std::size(figureNames)> figures = {};
  /// The mask has a bit for each register that a call preserves. It is empty if callers must assume
  /// the calling convention's mask.
  std::vector<uint32_t> mask;

  bool hasIndirectCall() const { return figures.back(); }

  std::string encode() const {
    return std::string(reinterpret_cast<const char *>(figures.data()), sizeof figures)
        .append(reinterpret_cast<const char *>(mask.data()), mask.size() * sizeof(uint32_t));
  }
  static Contents decode(StringRef bytes) {
    Contents contents;
    std::memcpy(contents.figures.data(), bytes.data(), sizeof figures);
    bytes = bytes.drop_front(sizeof figures);
    contents.mask.resize(bytes.size() / sizeof(uint32_t));
    llvm::copy(bytes, reinterpret_cast<char *>(contents.mask.data()));
    return contents;
  }
};

/// Turns a declaration into a stub. The back end guesses the figures of a declaration, but looks up
/// those of a stub, and emits no code for it.
void makeStub(Function &function) {
  function.setLinkage(GlobalValue::AvailableExternallyLinkage);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  // The stub calls itself, because no pass inlines a recursive function.
  callWithPoison(builder, function);
  builder.CreateUnreachable();
}

void makeAliasStub(GlobalValue &declaration, Function &stub) {
  auto *alias = GlobalAlias::create(GlobalValue::AvailableExternallyLinkage, "", &stub);
  alias->setVisibility(declaration.getVisibility());
  alias->setDSOLocal(declaration.isDSOLocal());
  alias->takeName(&declaration);
  declaration.replaceAllUsesWith(alias);
  declaration.eraseFromParent();
}

/// Holds the state that the passes share. Functions are known by name, since lowering replaces
/// some.
class Exchange {
public:
  Exchange(const Module &module, const TaskRequest &request, TaskResult &result);

  void beforeMachinePasses(MachineFunction &machineCode, PhysicalRegisterUsageInfo &masks);
  void afterMachinePasses(MachineFunction &machineCode, PhysicalRegisterUsageInfo &masks);
  void finish(MCContext &context);

private:
  struct Compiled {
    /// `symbol` is what the names of its figures start with.
    std::string name, symbol;
    bool isKernel;
    Contents contents;
  };

  void presetCallees(MachineFunction &first, PhysicalRegisterUsageInfo &masks);
  void giveUp(const Twine &reason);
  int64_t readFigure(const MCSymbol *symbol, const Twine &name);
  void setMaxima(MCContext &context);
  void checkForUnknownFigures(const MCContext &context);

  const TaskRequest &request;
  TaskResult &result;
  const Module &module;
  size_t expectedFunctions;
  std::vector<Compiled> compiled;
  /// These are the stubs whose summaries have a register mask.
  std::vector<Function *> exactCallees;

  // The next two are set only while the machine passes run on one function.
  std::unique_ptr<BasicBlock> temporaryUse;
  /// If the function has been made internal, this is the visibility to restore.
  std::optional<GlobalValue::VisibilityTypes> ownVisibility;
};

Exchange::Exchange(const Module &module, const TaskRequest &request, TaskResult &result)
    : request(request), result(result), module(module),
      expectedFunctions(count_if(
          module, [](const Function &function) { return !function.isDeclarationForLinker(); })) {}

void Exchange::presetCallees(MachineFunction &first, PhysicalRegisterUsageInfo &masks) {
  MCContext &context = first.getContext();
  for (const Summary &summary : request.callees) {
    Function *stub = first.getFunction().getParent()->getFunction(summary.function);
    if (!stub)
      continue;
    Contents contents = Contents::decode(summary.contents);
    if (contents.hasIndirectCall() && request.maxima)
      for (auto [figure, maximum] : zip(contents.figures, *request.maxima))
        figure = std::max(figure, maximum);
    StringRef symbol = first.getTarget().getSymbol(stub)->getName();
    for (auto [suffix, figure] : zip_equal(figureNames, contents.figures))
      context.getOrCreateSymbol(symbol + suffix)
          ->setVariableValue(MCConstantExpr::create(figure, context));
    if (!contents.mask.empty()) {
      masks.storeUpdateRegUsageInfo(*stub, contents.mask);
      exactCallees.push_back(stub);
    }
  }
}

/// The machine passes must see the linkages of the whole module; the passes around them must not.
void Exchange::beforeMachinePasses(MachineFunction &machineCode, PhysicalRegisterUsageInfo &masks) {
  if (compiled.empty())
    presetCallees(machineCode, masks);
  for (Function *stub : exactCallees)
    stub->setLinkage(GlobalValue::ExternalLinkage);

  Function &function = machineCode.getFunction();
  // LLVM collects no mask for a function that has no uses.
  temporaryUse.reset(BasicBlock::Create(function.getContext()));
  IRBuilder<> builder(temporaryUse.get());
  if (!isEntryPoint(function))
    callWithPoison(builder, function);
  if (is_contained(request.savingNothing, function.getName())) {
    ownVisibility = function.getVisibility();
    function.setLinkage(GlobalValue::InternalLinkage);
  }
}

void Exchange::afterMachinePasses(MachineFunction &machineCode, PhysicalRegisterUsageInfo &masks) {
  Function &function = machineCode.getFunction();
  Compiled &own = compiled.emplace_back();
  if (function.isDefinitionExact())
    own.contents.mask = masks.getRegUsageInfo(function);
  // Without a mask, callers would count on registers that the function does not save.
  if (ownVisibility && machineCode.getTarget().Options.EnableIPRA && own.contents.mask.empty())
    giveUp("the back end recorded no register mask for '" + function.getName() + "'");

  temporaryUse.reset();
  for (Function *stub : exactCallees)
    stub->setLinkage(GlobalValue::AvailableExternallyLinkage);
  if (ownVisibility) {
    function.setLinkage(GlobalValue::ExternalLinkage);
    function.setVisibility(*std::exchange(ownVisibility, std::nullopt));
  }
  own.name = function.getName();
  own.symbol = machineCode.getTarget().getSymbol(&function)->getName();
  own.isKernel = isEntryPoint(function);
}

void Exchange::giveUp(const Twine &reason) {
  if (result.needsWholeModule.empty())
    result.needsWholeModule = reason.str();
}

/// Returns a resource symbol's value. If there is none, this gives up, and its result is never
/// used.
int64_t Exchange::readFigure(const MCSymbol *symbol, const Twine &name) {
  int64_t value = 0;
  if (!symbol)
    giveUp("the back end did not set the resource symbol '" + name + "'");
  else if (!symbol->isVariable() || !symbol->getVariableValue()->evaluateAsAbsolute(value))
    giveUp("the resource symbol '" + name + "' cannot be evaluated");
  return value;
}

/// Raises the register maxima, which the printer has just set from this module alone, to those of
/// the whole program. Kernel descriptors are not yet final at this point.
void Exchange::setMaxima(MCContext &context) {
  for (auto [kind, name] : enumerate(maximumNames)) {
    MCSymbol *symbol = context.lookupSymbol(name);
    if (!symbol && kind == namedBarriers)
      continue;
    int64_t own = result.maxima[kind] = readFigure(symbol, name);
    if (symbol && request.maxima)
      symbol->setVariableValue(
          MCConstantExpr::create(std::max(own, (*request.maxima)[kind]), context));
  }
}

/// Gives up on an unknown figure, which a later back end may add and the summaries would lack.
void Exchange::checkForUnknownFigures(const MCContext &context) {
  DenseSet<StringRef> functions(from_range, map_range(compiled, [](const Compiled &function) {
                                  return StringRef(function.symbol);
                                }));
  std::optional<StringRef> first;
  for (const auto &[name, entry] : context.getSymbols()) {
    StringRef function = name.rsplit('.').first, suffix = name.drop_front(function.size());
    bool isUnknown = name.starts_with("amdgpu.max_")
                         ? !is_contained(maximumNames, name)
                         : !suffix.empty() && functions.contains(function) &&
                               !is_contained(figureNames, suffix) && !module.getNamedValue(name);
    if (isUnknown && entry.Symbol && entry.Symbol->isVariable())
      first = std::min(first.value_or(name), name);
  }
  if (first)
    giveUp("kerf does not know the resource symbol '" + *first + "'");
}

void Exchange::finish(MCContext &context) {
  setMaxima(context);
  // No other group counts on a function of this one without having its summary.
  if (compiled.size() != expectedFunctions && request.work != Work::OptimizeAndGenerate)
    giveUp("the back end removed a function that needs a feature which the processor lacks");
  // LLVM 21 has no named barriers. A back end that has them counts them for every function.
  bool hasNamedBarriers = context.lookupSymbol(maximumNames[namedBarriers]);
  for (Compiled &function : compiled) {
    // The figures of a local function are private symbols.
    if (!context.lookupSymbol(function.symbol + figureNames[0]))
      function.symbol.insert(0, context.getAsmInfo()->getPrivateGlobalPrefix());
    for (auto [kind, suffix, figure] : enumerate(figureNames, function.contents.figures))
      if (std::string name = function.symbol + suffix.str();
          kind != namedBarriers || hasNamedBarriers)
        figure = readFigure(context.lookupSymbol(name), name);
    if (!function.isKernel)
      result.summaries.push_back({function.name, function.contents.encode()});
    else if (function.contents.hasIndirectCall() && !request.maxima)
      giveUp("the back end added a call to '" + function.name + "'");
  }
  checkForUnknownFigures(context);
}

class ExchangePass : public MachineFunctionPass {
public:
  using Step = void (Exchange::*)(MachineFunction &, PhysicalRegisterUsageInfo &);

  ExchangePass(Exchange &exchange, Step step)
      : MachineFunctionPass(ID), exchange(exchange), step(step) {}

  StringRef getPassName() const override { return "kerf's summaries"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<PhysicalRegisterUsageInfoWrapperLegacy>();
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override {
    (exchange.*step)(function, getAnalysis<PhysicalRegisterUsageInfoWrapperLegacy>().getPRUI());
    return false;
  }

private:
  inline static char ID;
  Exchange &exchange;
  Step step;
};

/// This is the only hook between the printer's last figure and its writing of the object.
struct ModuleEnd : AsmPrinterHandler {
  ModuleEnd(std::unique_ptr<Exchange> exchange, MCContext &context)
      : exchange(std::move(exchange)), context(context) {}

  void endModule() override { exchange->finish(context); }
  void beginFunction(const MachineFunction *) override {}
  void endFunction(const MachineFunction *) override {}

  std::unique_ptr<Exchange> exchange;
  MCContext &context;
};

} // namespace

Error addSummarizingPasses(legacy::PassManager &passes, TargetMachine &machine, Module &module,
                           const TaskRequest &request, TaskResult &result,
                           raw_pwrite_stream &object) {
  // The optimizer may have removed a callee's last call.
  for (const Summary &callee : request.callees)
    if (Function *function = module.getFunction(callee.function))
      makeStub(*function);
  for (size_t pair = 0; pair < request.aliases.size(); pair += 2)
    makeAliasStub(*module.getNamedValue(request.aliases[pair]),
                  *module.getFunction(request.aliases[pair + 1]));
  auto exchange = std::make_unique<Exchange>(module, request, result);

  auto &backEnd = static_cast<CodeGenTargetMachineImpl &>(machine);
  auto *machineInfo = new MachineModuleInfoWrapperPass(&machine);
  TargetPassConfig *config = backEnd.createPassConfig(passes);
  config->setDisableVerify(true);
  passes.add(config);
  passes.add(machineInfo);
  if (config->addISelPasses())
    return makeError("the target cannot select instructions");
  passes.add(new ExchangePass(*exchange, &Exchange::beforeMachinePasses));
  config->addMachinePasses();
  config->setInitialized();
  passes.add(new ExchangePass(*exchange, &Exchange::afterMachinePasses));

  MCContext &context = machineInfo->getMMI().getContext();
  auto streamer = backEnd.createMCStreamer(object, nullptr, CodeGenFileType::ObjectFile, context);
  if (!streamer)
    return streamer.takeError();
  AsmPrinter *printer = machine.getTarget().createAsmPrinter(machine, std::move(*streamer));
  printer->addAsmPrinterHandler(std::make_unique<ModuleEnd>(std::move(exchange), context));
  passes.add(printer);
  passes.add(createFreeMachineFunctionPass());
  return Error::success();
}

} // namespace kerf
