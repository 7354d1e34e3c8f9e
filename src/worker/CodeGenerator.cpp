#include "worker/CodeGenerator.h"

#include "ir/Source.h"
#include "ir/SymbolMap.h"
#include "target/Remarks.h"
#include "target/Target.h"
#include "target/amdgpu/ModulePasses.h"
#include "target/amdgpu/Summaries.h"
#include "worker/Aspects.h"
#include "worker/Optimizer.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace kerf {
namespace {

void registerTargets() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
#ifdef KERF_HAS_NVPTX
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
#endif
  PassRegistry &registry = *PassRegistry::getPassRegistry();
  initializeCore(registry);
  initializeCodeGen(registry);
}

Error setGlobalOptions(const CodegenOptions &options) {
  static codegen::RegisterCodeGenFlags flags;
  std::string cpu = "-mcpu=" + options.cpu, features = "-mattr=" + options.features;
  SmallVector<const char *> words = {"kerf", cpu.c_str()};
  if (!options.features.empty())
    words.push_back(features.c_str());
  for (const std::string &option : options.llvmOptions)
    words.push_back(option.c_str());
  std::string problem;
  raw_string_ostream stream(problem);
  if (cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(), "", &stream))
    return Error::success();
  StringRef reason = StringRef(problem).split("  Try:").first.trim();
  reason.consume_front("kerf: ");
  return makeError(reason.empty() ? "the code generator refuses one of its options" : reason);
}

/// An object may be hundreds of megabytes, so it is written where it is to stay.
class StringWriter final : public raw_pwrite_stream {
public:
  explicit StringWriter(std::string &bytes)
      : raw_pwrite_stream(/*Unbuffered=*/true), bytes(bytes) {}

private:
  void write_impl(const char *data, size_t size) override { bytes.append(data, size); }
  void pwrite_impl(const char *data, size_t size, uint64_t offset) override {
    bytes.replace(offset, size, data, size);
  }
  uint64_t current_pos() const override { return bytes.size(); }

  std::string &bytes;
};

struct DiagnosticCollector : DiagnosticHandler {
  explicit DiagnosticCollector(TaskResult &result) : result(result) {}

  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    std::string message;
    raw_string_ostream stream(message);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    message = StringRef(message).rtrim();
    if (diagnostic.getSeverity() == DS_Remark)
      result.warnings.push_back(remarkPrefix.str() + message);
    else if (diagnostic.getSeverity() != DS_Error)
      result.warnings.push_back(message);
    else if (result.error.empty())
      result.error = message;
    return true;
  }

  TaskResult &result;
};

std::unique_ptr<TargetMachine> createMachine(const llvm::Target &target,
                                             const CodegenOptions &options) {
  Triple triple(options.triple);
  return std::unique_ptr<TargetMachine>(target.createTargetMachine(
      triple, codegen::getCPUStr(), codegen::getFeaturesStr(),
      codegen::InitTargetOptionsFromCodeGenFlags(triple),
      codegen::getExplicitRelocModel().value_or(Reloc::PIC_), codegen::getExplicitCodeModel(),
      CodeGenOpt::getLevel(static_cast<int>(options.level)).value_or(CodeGenOptLevel::Default)));
}

/// Whether the machine remembers something of `module` that would show in the next unit. NVPTX
/// counts its calls there, and ELF keeps the addresses of what is in `llvm.used`.
bool leavesTraces(const Module &module) {
  return module.getTargetTriple().isNVPTX() || module.getNamedValue("llvm.used");
}

/// The machine's floating-point options are those of the function that it last selected for, or
/// last made a subtarget for. Neither may depend on the units before.
void resetFunctionOptions(TargetMachine &machine, const Module &module) {
  for (const Function &function : reverse(module)) {
    if (!function.isDeclaration()) {
      machine.getSubtargetImpl(function);
      machine.resetTargetOptions(function);
    }
  }
}

} // namespace

Expected<std::unique_ptr<CodeGenerator>> CodeGenerator::create(const CodegenOptions &options) {
  registerTargets();
  if (Error error = setGlobalOptions(options))
    return error;
  Triple triple(options.triple);
  std::string problem;
  const llvm::Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return makeError(problem);
  // LLVM would only warn, and go on with a generic processor.
  std::string cpu = codegen::getCPUStr();
  if (!cpu.empty() && !std::unique_ptr<MCSubtargetInfo>(target->createMCSubtargetInfo(
#if LLVM_VERSION_MAJOR >= 22
                                                            triple,
#else
                                                            triple.str(),
#endif
                                                            "", ""))
                           ->isCPUStringValid(cpu))
    return makeError("'" + cpu + "' is not a processor of " + triple.getArchName());

  return std::unique_ptr<CodeGenerator>(
      new CodeGenerator(options, createMachine(*target, options)));
}

CodeGenerator::CodeGenerator(const CodegenOptions &options, std::unique_ptr<TargetMachine> machine)
    : options(options), machine(std::move(machine)) {}

CodeGenerator::~CodeGenerator() = default;

Error CodeGenerator::emit(Module &module, const TaskRequest &request, TaskResult &result) {
  resetFunctionOptions(*machine, module);
  // A string that had to grow would be copied each time.
  uint64_t dataBytes = 0;
  for (const GlobalVariable &variable : module.globals())
    if (!variable.isDeclarationForLinker() && !variable.getInitializer()->isNullValue() &&
        !isa<UndefValue>(variable.getInitializer()))
      dataBytes += module.getDataLayout().getTypeAllocSize(variable.getValueType());
  result.code.reserve(dataBytes + dataBytes / 8);
  StringWriter stream(result.code);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  bool isAMDGPU = module.getTargetTriple().isAMDGPU();
  bool isUnit = request.work == Work::Generate || request.work == Work::FinishAndGenerate;
  if (isAMDGPU &&
      (isUnit || !request.callees.empty() || !request.sharedCallees.empty() || request.maxima)) {
    if (Error error = addSummarizingPasses(passes, *machine, module, request, result, stream))
      return error;
  } else if (machine->addPassesToEmitFile(passes, stream, nullptr,
                                          isAMDGPU ? CodeGenFileType::ObjectFile
                                                   : CodeGenFileType::AssemblyFile)) {
    return makeError("the target cannot emit code");
  }
  passes.run(module);
  return Error::success();
}

Error CodeGenerator::serve(Module &module, const TaskRequest &request, TaskResult &result) {
  module.setDataLayout(machine->createDataLayout());
  result.aspects = findAspects(module);
  if (options.featuresApplyToFunctions)
    codegen::setFunctionAttributes(codegen::getCPUStr(), codegen::getFeaturesStr(), module);
  if (request.work == Work::Generate || request.work == Work::GenerateAlone)
    return emit(module, request, result);

  resetFunctionOptions(*machine, module);
  if (request.work != Work::Lower)
    result.attributes = optimize(module, request, machine.get(), options.optimizerLevel);
  else if (Error error = runModulePasses(module, *machine, Processor::Known))
    return error;
  if (request.work == Work::FinishAndGenerate)
    return emit(module, request, result);
  if (request.work != Work::OptimizeAndGenerate) {
    raw_string_ostream stream(result.code);
    writeModule(module, /*asText=*/false, stream);
    return Error::success();
  }
  StringRef comdatSection = Target::create(module.getTargetTriple())->comdatSection;
  for (GlobalObject &object : module.global_objects())
    leaveComdat(object, comdatSection);
  return emit(module, request, result);
}

TaskResult CodeGenerator::compile(const TaskRequest &request) {
  // Each task has a context of its own, so that nothing of the tasks before can show in this one.
  TaskResult result;
  LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<DiagnosticCollector>(result),
                               /*RespectFilters=*/true);
  Expected<std::unique_ptr<Module>> module = parseBitcodeFile({request.module, ""}, context);
  if (Error error = module ? serve(**module, request, result) : module.takeError())
    result.error = toString(std::move(error));
  else if (leavesTraces(**module))
    machine = createMachine(machine->getTarget(), options);
  return result;
}

} // namespace kerf
