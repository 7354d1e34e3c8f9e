// `kerf compile` has one module to start with, and the target's own linker to end with.

#include "link/CodeObject.h"

#include "compile/Pipeline.h"
#include "ir/NativeProgram.h"
#include "process/Process.h"
#include "support/Scratch.h"
#include "target/Remarks.h"
#include "target/amdgpu/Machine.h"
#include "toolchain/Probe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace kerf {
namespace {

class PlainLinker final : public Linker {
public:
  PlainLinker(MemoryBufferRef input, const BackEnd &backEnd, const CodegenOptions &options)
      : input(input), backEnd(backEnd), options(options) {}

  Expected<ResolvedModule> resolve() override {
    return ResolvedModule{{text, input.getBufferIdentifier()}, /*isInternalized=*/true};
  }
  void warn(StringRef warning) override {
    result.err += ((warning.starts_with(remarkPrefix) ? "" : "warning: ") + warning + "\n").str();
  }
  Error link(std::vector<std::string> objects) override;

  std::string text;
  ToolResult result;

private:
  MemoryBufferRef input;
  const BackEnd &backEnd;
  const CodegenOptions &options;
};

/// The linker runs inside the folder, so that its files have the same names each time.
Error PlainLinker::link(std::vector<std::string> objects) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::vector<std::string> command = backEnd.linkCommand(options);
  command.insert(command.end(), {"-o", "linked"});
  for (auto [number, object] : enumerate(objects)) {
    command.push_back("unit" + utostr(number) + backEnd.objectExtension().str());
    if (Error error = scratch->write(command.back(), object).takeError())
      return error;
  }
  Expected<ProcessResult> run = runProgramOrFail(command, scratch->folder());
  if (!run)
    return fileError(input.getBufferIdentifier(), toString(run.takeError()));
  result.out = run->out;
  result.err += run->err;
  result.dependencies = run->libraries;
  return scratch->read("linked").moveInto(result.output);
}

/// Makes local what no other code object can name, as lld does before it optimizes.
void internalize(Module &module, const Index &index) {
  for (GlobalValue &global : module.global_values()) {
    SymbolId id = index.find(global.getName());
    if (id == noSymbol || !index[id].isDefinedForLinker() || index[id].isLocal() ||
        index[id].isList())
      continue;
    // The runtime finds a kernel by its descriptor, which is never hidden.
    bool isNeeded =
        index[id].isEntryPoint() || index[id].namedInAssembly || index.isInList(id, ListKind::Used);
    if (!isNeeded && (global.hasHiddenVisibility() || global.canBeOmittedFromSymbolTable()))
      global.setLinkage(GlobalValue::InternalLinkage);
    else if (global.hasLinkOnceLinkage())
      global.setLinkage(GlobalValue::getWeakLinkage(global.hasLinkOnceODRLinkage()));
  }
}

/// Verifies the user's module, and returns the text that kerf's own LLVM makes of it.
Expected<std::string> printInput(MemoryBufferRef input, CompileOptions &options,
                                 const WarningHandler &warn, const Journal &journal) {
  Expected<Source> source = Source::fromBuffer(input, warn, defaultDataLayout, journal);
  auto program =
      source ? NativeProgram::load(std::move(*source), options.threads, warn, Vocabulary::Gpu)
             : source.takeError();
  if (!program)
    return program.takeError();
  options.codegen.triple = (*program)->index().triple.str();
  LLVMContext context;
  Expected<std::unique_ptr<Module>> module = (*program)->source().open(context);
  if (Error error = module ? (*module)->materializeAll() : module.takeError())
    return error;
  if (options.optimization != Optimization::None)
    internalize(**module, (*program)->index());
  std::string text;
  raw_string_ostream(text) << **module;
  return text;
}

} // namespace

Expected<ToolResult> compileAndLink(MemoryBufferRef given, CompileOptions options,
                                    ToolFinder findTool, Services &services) {
  // A mapped file changes when it is written to, and the key must hold the bytes that are compiled.
  std::unique_ptr<MemoryBuffer> input =
      MemoryBuffer::getMemBufferCopy(given.getBuffer(), given.getBufferIdentifier());
  Key key("compile");
  key.add(buildIdentity()).addList(options.codegen.toRecord()).add(input->getBuffer());
  key.add(utostr(to_underlying(options.optimization))).add(utostr(options.bucketSize));
  key.addEnvironment({"PTXAS_", "NVLINK_", "LLD_"});
  // The processor tells which tools are needed, so a hit does not have to read the module.
  std::vector<std::string> tools;
  for (StringRef name : BackEnd::toolNames(options.codegen.cpu)) {
    if (Error error = findTool(name).moveInto(tools.emplace_back()))
      return error;
    key.addTool(tools.back());
  }
  if (std::optional<ToolResult> cached = loadResult(services.cache, key)) {
    services.timeline.hit = true;
    return std::move(*cached);
  }

  std::unique_ptr<BackEnd> backEnd = BackEnd::create(options.codegen.cpu, std::move(tools));
  PlainLinker linker(*input, *backEnd, options.codegen);
  if (Error error = printInput(
                        *input, options, [&](std::string_view warning) { linker.warn(warning); },
                        services.journal)
                        .moveInto(linker.text))
    return error;
  options.toolchain = {.lld = services.workerCommand};
  if (Triple triple(options.codegen.triple); triple.isAMDGCN() && backEnd->accepts(triple))
    if (Error error = probeToolchain(options.toolchain, options.codegen, services.cache))
      return error;
  services.timeline.endPhase("probe");
  if (Error error = runPipeline(linker, *backEnd, options, services))
    return error;
  linker.result.err.insert(0, services.timeline.note());
  if (isWorthStoring(linker.result.output.size(), services.timeline.instructions()))
    storeResult(services.cache, key, linker.result);
  return std::move(linker.result);
}

} // namespace kerf
