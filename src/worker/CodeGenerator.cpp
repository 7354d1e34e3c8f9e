#include "worker/CodeGenerator.h"

#include "support/OutputFiles.h"
#include "support/Path.h"
#include "target/Target.h"
#include "target/amdgpu/ModulePasses.h"
#include "target/nvptx/LocalCallees.h"
#include "toolchain/PieceCompiler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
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

struct DiagnosticCollector : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    std::string message;
    raw_string_ostream stream(message);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    message = StringRef(message).rtrim();
    if (diagnostic.getSeverity() != DS_Error)
      messages += (diagnostic.getSeverity() == DS_Remark ? "" : "kerf: warning: ") + message + "\n";
    else if (error.empty())
      error = message;
    return true;
  }

  std::string messages, error;
};

Expected<std::unique_ptr<TargetMachine>> createMachine(const CodegenOptions &options) {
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
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, cpu, codegen::getFeaturesStr(), codegen::InitTargetOptionsFromCodeGenFlags(triple),
      codegen::getExplicitRelocModel().value_or(Reloc::PIC_), codegen::getExplicitCodeModel(),
      CodeGenOpt::getLevel(static_cast<int>(options.level)).value_or(CodeGenOptLevel::Default)));
}

/// The passes and their tuning are those of lld's optimizer.
Error optimize(Module &module, TargetMachine &machine, StringRef passes, unsigned level) {
  if (passes == noPasses)
    return Error::success();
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

  ModulePassManager pipeline;
  if (Error error = builder.parsePassPipeline(
          pipeline, passes.empty() ? "lto<O" + utostr(level) + ">" : passes.str()))
    return error;
  pipeline.run(module, modules);
  return Error::success();
}

Error emit(Module &module, TargetMachine &machine, BackEndJob::Code code, raw_pwrite_stream &file) {
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  // NVPTX has no objects but what ptxas makes of its assembly.
  bool isObject = code == BackEndJob::Code::Object && module.getTargetTriple().isAMDGPU();
  if (machine.addPassesToEmitFile(passes, file, nullptr,
                                  isObject ? CodeGenFileType::ObjectFile
                                           : CodeGenFileType::AssemblyFile))
    return makeError("the target cannot emit code");
  passes.run(module);
  return Error::success();
}

Error serve(Module &module, const CodegenOptions &options, const BackEndJob &job,
            StringRef folder) {
  Expected<std::unique_ptr<TargetMachine>> machine = createMachine(options);
  if (!machine)
    return machine.takeError();
  module.setDataLayout((*machine)->createDataLayout());
  // As in llc, the options add to each function's own features.
  codegen::setFunctionAttributes(codegen::getCPUStr(), codegen::getFeaturesStr(), module);
  if (Error error = job.passes == modulePasses
                        ? runModulePasses(module, **machine, Processor::Known)
                        : optimize(module, **machine, job.passes, options.optimizerLevel))
    return error;
  // A module that is only printed is yet to be cut.
  if (module.getTargetTriple().isNVPTX())
    (job.code == BackEndJob::Code::None ? markLocalCallees : restoreLocalCallees)(module);

  OutputFiles files;
  files.writeNewFilesInPlace();
  if (job.printsModule)
    if (Error error =
            files.write(pathIn(folder, textFile), [&](raw_ostream &file) { file << module; }))
      return error;
  if (job.code != BackEndJob::Code::None) {
    SmallString<0> code;
    raw_svector_ostream stream(code);
    if (Error error = emit(module, **machine, job.code, stream))
      return error;
    if (Error error = files.write(pathIn(folder, codeFile), code.str()))
      return error;
  }
  return files.commit();
}

} // namespace

Expected<std::string> serveOwnToolchain(StringRef folder) {
  Record fields = unpack(contentsOf(pathIn(folder, jobFile))).value_or(Record());
  fields.resize(4);
  auto options = CodegenOptions::fromRecord(unpack(fields[0]).value_or(Record()));
  uint8_t code = 0;
  if (!options || !to_integer(fields[2], code))
    return makeError("'kerf worker' is only for kerf itself to run");
  registerTargets();
  if (Error error = setGlobalOptions(*options))
    return error;

  LLVMContext context;
  auto collector = std::make_unique<DiagnosticCollector>();
  DiagnosticCollector &collected = *collector;
  context.setDiagnosticHandler(std::move(collector), /*RespectFilters=*/true);
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssemblyFile(pathIn(folder, moduleFile), problem, context);
  if (!module)
    return makeError("kerf has made a bucket, and cannot read it: " + problem.getMessage());
  if (Error error =
          serve(*module, *options,
                {static_cast<BackEndJob::Code>(code), !fields[3].empty(), fields[1]}, folder))
    return error;
  if (!collected.error.empty())
    return makeError(collected.error);
  return collected.messages;
}

} // namespace kerf
