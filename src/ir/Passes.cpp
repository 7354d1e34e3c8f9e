#include "ir/Passes.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace kerf {
namespace {

/// Records the first error. Without a handler, LLVMContext::diagnose prints an error and exits.
struct FirstError : DiagnosticHandler {
  explicit FirstError(std::string &message) : message(message) {}

  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    if (diagnostic.getSeverity() == DS_Error && message.empty()) {
      raw_string_ostream stream(message);
      DiagnosticPrinterRawOStream printer(stream);
      diagnostic.print(printer);
    }
    return true;
  }

  std::string &message;
};

} // namespace

Error reportingErrors(Module &module, function_ref<Error()> run) {
  std::string problem;
  LLVMContext &context = module.getContext();
  std::unique_ptr<DiagnosticHandler> previous = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<FirstError>(problem));
  Error error = run();
  context.setDiagnosticHandler(std::move(previous));
  return error || problem.empty() ? std::move(error) : makeError(StringRef(problem).rtrim());
}

Error runPasses(Module &module, StringRef pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline))
    return error;

  return reportingErrors(module, [&] {
    passes.run(module, modules);
    return Error::success();
  });
}

} // namespace kerf
