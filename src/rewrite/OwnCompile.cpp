// `kerf compile` has one module to start with, and the target's own linker to end with.

#include "rewrite/OwnCompile.h"

#include "compile/Compilation.h"
#include "compile/StepMisses.h"
#include "ir/NativeProgram.h"
#include "target/Remarks.h"
#include "target/amdgpu/Machine.h"
#include "target/nvptx/LocalCallees.h"
#include "toolchain/PieceCompiler.h"
#include "toolchain/Probe.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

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

class OwnCompile {
public:
  OwnCompile(OwnCompileRequest given, const Surroundings &surroundings)
      : request(std::move(given)), name(request.input->getBufferIdentifier()),
        surroundings(surroundings),
        compilation(request.options, BackEnd::create(request.options.codegen.cpu),
                    request.optimizes ? createLinkBucketing() : nullptr,
                    surroundings.history.topic(name, request.options.codegen.cpu)),
        options(compilation.options), backEnd(*compilation.backEnd) {}

  CachePolicy policy() const;
  CommandInputs inputs() const;
  StepGraph plan();

private:
  void warn(StringRef warning) {
    warnings += ((warning.starts_with(remarkPrefix) ? "" : "warning: ") + warning + "\n").str();
  }
  Error print();
  Error probe();
  StepGraph compile();
  Error compileWhole(Result &own);
  StepGraph link(Result &own);
  Error runLinker(std::vector<std::string> arguments, Result &own) const;

  OwnCompileRequest request;
  StringRef name;
  Surroundings surroundings;
  Compilation compilation;
  CompileOptions &options;
  BackEnd &backEnd;
  std::string text, warnings;
  StringRef reasonToStayWhole;
};

/// The processor tells which linker is needed, so a hit does not have to read the module.
CachePolicy OwnCompile::policy() const {
  Key key("compile");
  key.add(buildIdentity()).addList(options.codegen.toRecord()).add(request.input->getBuffer());
  key.add(request.optimizes ? "optimized" : "").add(options.optimizesWhole ? "whole" : "");
  key.add(utostr(options.bucketSize)).addEnvironment({"PTXAS_", "LLD_"}).addTool(request.linker);
  return {.hit = Counter::CommandHit, .keys = {key}, .choose = [this](Entry &entry) {
            return firstKeyIf(
                isWorthStoring(entry.values.front().size(), compilation.instructions));
          }};
}

CommandInputs OwnCompile::inputs() const {
  Record flags = flagsOf(request.options);
  flags.push_back("--mcpu=" + options.codegen.cpu);
  if (request.optimizes)
    flags.emplace_back(options.optimizesWhole ? "--optimize=whole" : "--optimize=groups");
  Circumstances circumstances(surroundings.history, Toolchain::own(), pack(flags), "", flags);
  circumstances.addProgram(surroundings.history, request.linker);
  return {circumstances, {{name.str(), brief(request.input->getBuffer())}}};
}

StepGraph OwnCompile::plan() {
  StepGraph graph;
  graph.then("probe", [this](StepContext &) { return probe(); });
  graph.then([this](StepContext &) { return compile(); });
  graph.then("link", [this](StepContext &context) { return link(context.step.result); });
  return graph;
}

/// Verifies the user's module, and keeps the text that kerf's own LLVM makes of it.
Error OwnCompile::print() {
  WarningHandler handler = [&](std::string_view warning) { warn(warning); };
  Expected<Source> source =
      Source::fromBuffer(*request.input, handler, defaultDataLayout, surroundings.journal);
  auto program = source ? NativeProgram::load(std::move(*source), options.threads, handler)
                        : source.takeError();
  if (!program)
    return program.takeError();
  const Index &index = (*program)->index();
  options.codegen.triple = index.triple.str();
  backEnd.completeOptions(index, options.codegen);
  LLVMContext context;
  Expected<std::unique_ptr<Module>> module = (*program)->source().open(context);
  if (Error error = module ? (*module)->materializeAll() : module.takeError())
    return error;
  if (request.optimizes)
    internalize(**module, index);
  else if (index.triple.isNVPTX())
    markLocalCallees(**module);
  if (backEnd.accepts(index.triple))
    reasonToStayWhole = backEnd.prepare(**module);
  raw_string_ostream(text) << **module;
  return Error::success();
}

Error OwnCompile::probe() {
  if (Error error = print())
    return error;
  options.toolchain = Toolchain::own();
  Triple triple(options.codegen.triple);
  return triple.isAMDGCN() && backEnd.accepts(triple)
             ? probeToolchain(options.toolchain, options.codegen, surroundings.cache)
             : Error::success();
}

StepGraph OwnCompile::compile() {
  StepGraph graph;
  if (!reasonToStayWhole.empty()) {
    graph.then("compile",
               [this](StepContext &context) { return compileWhole(context.step.result); });
    return graph;
  }
  graph.then("read", [this](StepContext &) {
    return compilation.read({text, name}, text, {.isLinked = true});
  });
  compilation.addSteps(graph, name);
  return graph;
}

Error OwnCompile::compileWhole(Result &own) {
  // Such an option may name a file, whose contents no key has.
  own.isRepeatable = options.codegen.llvmOptions.empty();
  Expected<TaskResult> compiled =
      compilePiece(options.toolchain, options.codegen,
                   {.module = std::move(text),
                    .work = request.optimizes ? Work::OptimizeAndGenerate : Work::GenerateAlone});
  if (!compiled || !compiled->error.empty())
    return fileError(name, compiled ? compiled->error : toString(compiled.takeError()));
  own.fallbacks = {"compiling the module as one bucket, because " + reasonToStayWhole.str()};
  compilation.result = {std::move(compiled->code), std::move(compiled->warnings), own.fallbacks};
  return Error::success();
}

/// Only ptxas takes long enough to be cached.
StepGraph OwnCompile::link(Result &own) {
  for (const std::string &warning : compilation.result.warnings)
    warn(warning);
  own.err = compilation.note() + warnings;
  const std::string &object = compilation.result.object;
  std::vector<std::string> arguments = backEnd.linkArguments(options.codegen, object);
  Step step{.action = [this, arguments](StepContext &context) {
    return runLinker(arguments, context.step.result);
  }};
  if (Triple(options.codegen.triple).isNVPTX())
    step.cache = {.hit = Counter::AssemblerHit,
                  .keys = {Key("assembler")
                               .addTool(request.linker)
                               .addEnvironment({"PTXAS_"})
                               .addList(arguments)
                               .add(object)}};
  return {step};
}

/// The linker runs inside the folder, so that its files have the same names each time.
Error OwnCompile::runLinker(std::vector<std::string> arguments, Result &own) const {
  StringRef object = compilation.result.object;
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  if (Error error = scratch->write(arguments.back(), object).takeError())
    return error;
  arguments.insert(arguments.begin(), request.linker);
  Expected<ProcessResult> run =
      runProgram(arguments, {.folder = scratch->folder(), .listsLibraries = true});
  if (run && run->status == 0) {
    own.add(std::move(*run));
    return scratch->read("linked").moveInto(own.values.emplace_back());
  }
  std::string problem = run ? (sys::path::filename(request.linker) + " failed:\n" +
                               StringRef(run->out + run->err).rtrim())
                                  .str()
                            : toString(run.takeError());
  if (StringRef function = backEnd.findCulprit(object, problem); !function.empty())
    problem.insert(0, "in function '" + function.str() + "': ");
  return fileError(name, problem);
}

} // namespace

Step compileWithOwnLlvm(OwnCompileRequest request, const Surroundings &surroundings) {
  // A mapped file changes when it is written to, and the key must hold the bytes that are compiled.
  request.input = MemoryBuffer::getMemBufferCopy(request.input->getBuffer(),
                                                 request.input->getBufferIdentifier());
  History::Topic topic =
      surroundings.history.topic(request.input->getBufferIdentifier(), "command");
  auto compile = std::make_shared<OwnCompile>(std::move(request), surroundings);
  Step step{.action = [compile](StepContext &) { return compile->plan(); },
            .cache = compile->policy()};
  explainCommand(step, topic, "the command", [compile](const Step &) { return compile->inputs(); });
  return step;
}

} // namespace kerf
