// `kerf compile` has one module to start with, and the target's own linker to end with.

#include "link/CodeObject.h"

#include "compile/Pipeline.h"
#include "ir/NativeProgram.h"
#include "process/Process.h"
#include "support/Scratch.h"
#include "target/Remarks.h"
#include "target/amdgpu/Machine.h"
#include "target/nvptx/LocalCallees.h"
#include "toolchain/PieceCompiler.h"
#include "toolchain/Probe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace kerf {
namespace {

class PlainLinker final : public Linker {
public:
  PlainLinker(MemoryBufferRef input, std::string tool, CompileOptions given, Services &services)
      : input(input), tool(std::move(tool)), options(std::move(given)), services(services),
        backEnd(BackEnd::create(options.codegen.cpu)) {}

  Expected<ToolResult> run();

  Expected<ResolvedModule> resolve() override {
    return ResolvedModule{{text, input.getBufferIdentifier()}, /*isInternalized=*/true};
  }
  void warn(StringRef warning) override {
    result.err += ((warning.starts_with(remarkPrefix) ? "" : "warning: ") + warning + "\n").str();
  }
  Error link(std::vector<std::string> objects) override;

private:
  Error read();
  Error compileWhole();
  Expected<ToolResult> runLinker(const std::vector<std::string> &command, StringRef object) const;

  MemoryBufferRef input;
  std::string tool;
  CompileOptions options;
  Services &services;
  std::unique_ptr<BackEnd> backEnd;
  std::string text;
  StringRef reasonToStayWhole;
  ToolResult result;
};

/// The linker runs inside the folder, so that its files have the same names each time.
Expected<ToolResult> PlainLinker::runLinker(const std::vector<std::string> &command,
                                            StringRef object) const {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  if (Error error = scratch->write(command.back(), object).takeError())
    return error;
  Expected<ProcessResult> run = runProgramOrFail(command, scratch->folder());
  if (!run) {
    std::string problem = toString(run.takeError());
    if (StringRef function = backEnd->findCulprit(object, problem); !function.empty())
      problem.insert(0, "in function '" + function.str() + "': ");
    return fileError(input.getBufferIdentifier(), problem);
  }
  ToolResult linked{.out = run->out, .err = run->err, .dependencies = run->libraries};
  if (Error error = scratch->read("linked").moveInto(linked.output))
    return error;
  return linked;
}

/// Each back end joins its pieces into one object. Only ptxas takes long enough to be cached.
Error PlainLinker::link(std::vector<std::string> objects) {
  std::vector<std::string> command = backEnd->linkArguments(options.codegen, objects.front());
  std::optional<Key> key;
  if (Triple(options.codegen.triple).isNVPTX())
    key.emplace("ptxas")
        .addTool(tool)
        .addEnvironment({"PTXAS_"})
        .addList(command)
        .add(objects.front());
  command.insert(command.begin(), tool);

  std::optional<ToolResult> linked = key ? loadResult(services.cache, *key) : std::nullopt;
  if (!linked) {
    if (Error error = runLinker(command, objects.front()).moveInto(linked.emplace()))
      return error;
    if (key)
      storeResult(services.cache, *key, *linked);
  }
  linked->err.insert(0, result.err);
  result = std::move(*linked);
  return Error::success();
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

/// Verifies the user's module, and keeps the text that kerf's own LLVM makes of it.
Error PlainLinker::read() {
  WarningHandler handler = [&](std::string_view warning) { warn(warning); };
  Expected<Source> source = Source::fromBuffer(input, handler, defaultDataLayout, services.journal);
  auto program = source ? NativeProgram::load(std::move(*source), options.threads, handler)
                        : source.takeError();
  if (!program)
    return program.takeError();
  const Index &index = (*program)->index();
  options.codegen.triple = index.triple.str();
  backEnd->completeOptions(index, options.codegen);
  LLVMContext context;
  Expected<std::unique_ptr<Module>> module = (*program)->source().open(context);
  if (Error error = module ? (*module)->materializeAll() : module.takeError())
    return error;
  if (options.optimization != Optimization::None)
    internalize(**module, index);
  else if (index.triple.isNVPTX())
    markLocalCallees(**module);
  if (backEnd->accepts(index.triple))
    reasonToStayWhole = backEnd->prepare(**module);
  raw_string_ostream(text) << **module;
  return Error::success();
}

Error PlainLinker::compileWhole() {
  // Such an option may name a file, whose contents no key has.
  if (!options.codegen.llvmOptions.empty())
    services.cache.disable();
  bool isOptimized = options.optimization == Optimization::None;
  Expected<TaskResult> compiled =
      compilePiece(options.toolchain, options.codegen,
                   {.module = std::move(text),
                    .work = isOptimized ? Work::GenerateAlone : Work::OptimizeAndGenerate});
  if (!compiled || !compiled->error.empty())
    return fileError(input.getBufferIdentifier(),
                     compiled ? compiled->error : toString(compiled.takeError()));
  for (const std::string &warning : compiled->warnings)
    warn(warning);
  services.timeline.fallback =
      "compiling the module as one unit, because " + reasonToStayWhole.str();
  services.timeline.endPhase("compile");
  Error error = link({std::move(compiled->code)});
  services.timeline.endPhase("link");
  return error;
}

Expected<ToolResult> PlainLinker::run() {
  if (Error error = read())
    return error;
  options.toolchain = {.lld = services.workerCommand};
  if (Triple triple(options.codegen.triple); triple.isAMDGCN() && backEnd->accepts(triple))
    if (Error error = probeToolchain(options.toolchain, options.codegen, services.cache))
      return error;
  services.timeline.endPhase("probe");
  if (Error error = reasonToStayWhole.empty() ? runPipeline(*this, *backEnd, options, services)
                                              : compileWhole())
    return error;
  result.err.insert(0, services.timeline.note());
  return std::move(result);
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
  key.addEnvironment({"PTXAS_", "LLD_"});
  // The processor tells which tool is needed, so a hit does not have to read the module.
  Expected<std::string> tool = findTool(BackEnd::linkerName(options.codegen.cpu));
  if (!tool)
    return tool.takeError();
  key.addTool(*tool);
  if (std::optional<ToolResult> cached = loadResult(services.cache, key)) {
    services.timeline.hit = true;
    return std::move(*cached);
  }

  Expected<ToolResult> result = PlainLinker(*input, *tool, std::move(options), services).run();
  if (result && isWorthStoring(result->output.size(), services.timeline.instructions()))
    storeResult(services.cache, key, *result);
  return result;
}

} // namespace kerf
