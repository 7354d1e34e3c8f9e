// From an optimized module to objects, with each function compiled once:
//
//   read -> form units -> extract each -> compile, callees first -> merge

#include "compile/Pipeline.h"

#include "compile/Input.h"
#include "compile/TaskRunner.h"
#include "target/amdgpu/MergeObjects.h"
#include "target/amdgpu/Summaries.h"
#include "worker/WorkerProcess.h"

using namespace llvm;

namespace kerf {
namespace {

/// Whether an option may give work to a pass over the whole module that would otherwise have none.
bool steersModulePass(StringRef option) {
  return option.contains("amdgpu") && (option.contains("-lds") || option.contains("ctor-dtor") ||
                                       option.contains("function-calls"));
}

class Compilation {
public:
  Compilation(MemoryBufferRef input, const CompileOptions &options, Cache &cache,
              Timeline &timeline)
      : input(input), options(options), cache(cache), timeline(timeline) {}

  Error read();
  const Triple &triple() const { return program->module().getTargetTriple(); }

  Expected<std::string> makeAMDGPUObject();
  Expected<std::vector<std::string>> makeCubins(const std::string &ptxas);

private:
  std::string reasonToStayWhole() const;
  bool needsLowering() const;
  Error lower();
  /// Returns why the module has to be compiled whole instead, or nothing.
  Expected<std::string> compile(bool whole, const Assembler &assembler);
  std::vector<ObjectToMerge> objects() const;
  void reportWarnings() const;

  MemoryBufferRef input;
  CompileOptions options;
  Cache &cache;
  Timeline &timeline;

  /// What the back end made of the whole module, if it had to see that first.
  TaskResult lowered;
  std::unique_ptr<NativeProgram> program;
  std::unique_ptr<Target> target;
  std::vector<Unit> units;
  UnitModules modules;
  std::vector<TaskResult> results;
};

Error Compilation::read() {
  if (Error error = readProgram(input, options, cache).moveInto(program))
    return error;
  target = Target::create(triple().str(), options.codegen.cpu);
  timeline.endPhase("read");
  return Error::success();
}

std::string Compilation::reasonToStayWhole() const {
  if (triple().getOS() != Triple::AMDHSA)
    return "only the HSA runtime's metadata can be merged";
  auto readsFigures = [](const Symbol &symbol) {
    return any_of(symbol.assembly, namesResourceSymbol);
  };
  if (namesResourceSymbol(program->module().getModuleInlineAsm()) ||
      any_of(program->index().symbols, readsFigures))
    return "its assembly names a resource symbol";
  return "";
}

bool Compilation::needsLowering() const {
  auto isCallable = [](const Symbol &symbol) {
    return symbol.definedFunction() && !isEntryPoint(*symbol.definedFunction());
  };
  return target->needsLowering(*program, Cut::Functions) ||
         (triple().isAMDGPU() && any_of(options.codegen.llvmOptions, steersModulePass) &&
          any_of(program->index().symbols, isCallable));
}

/// A worker does this, because only a worker has the back end's options.
Error Compilation::lower() {
  TaskRequest request{.bitcode = program->source().bytes().str(), .work = Work::Lower};
  program.reset();
  if (Error error = WorkerProcess(options).compile(request.toRecord(), {}).moveInto(lowered))
    return blameInput(input, std::move(error));
  if (!lowered.error.empty())
    return blameInput(input, makeError(lowered.error));
  return readProgram({lowered.code, input.getBufferIdentifier()}, options, cache).moveInto(program);
}

Expected<std::string> Compilation::compile(bool whole, const Assembler &assembler) {
  if (!whole && needsLowering())
    if (Error error = lower())
      return error;
  units = formUnits(*program, *target, whole);
  std::vector<std::string> names;
  for (const Unit &unit : units)
    names.emplace_back(unit.functions ? program->index()[unit.symbols.front()].name()
                                      : variablesName);
  if (Error error = extractUnits(*program, *target, units, triple().isAMDGPU()).moveInto(modules))
    return blameInput(input, std::move(error));
  timeline.endPhase("cut");

  auto compiled = compileUnits(units, modules.modules, names, options, assembler, cache, timeline);
  if (!compiled)
    return blameInput(input, compiled.takeError());
  timeline.endPhase("compile");
  results = std::move(compiled->results);
  return std::move(compiled->needsWholeModule);
}

std::vector<ObjectToMerge> Compilation::objects() const {
  std::vector<ObjectToMerge> objects;
  for (auto [unit, module, result] : zip_equal(units, modules.modules, results))
    objects.push_back({result.code, &module.programNames, unit.functions > 0, unit.placeInObject});
  return objects;
}

void Compilation::reportWarnings() const {
  for (const std::string &warning : lowered.warnings)
    warn(options.warn, warning);
  for (auto [result, module] : zip_equal(results, modules.modules))
    for (const std::string &warning : result.warnings)
      warn(options.warn, module.withProgramNames(warning));
}

Expected<std::string> Compilation::makeAMDGPUObject() {
  std::string reason = reasonToStayWhole();
  if (reason.empty()) {
    if (Error error = compile(/*whole=*/false, {}).moveInto(reason))
      return error;
    if (reason.empty() && !haveOneTarget(objects()))
      reason = "its functions disagree on xnack or sramecc";
    if (!reason.empty())
      if (Error error = read())
        return error;
  }
  if (!reason.empty()) {
    lowered.warnings.clear();
    timeline.addFallback("compiling the module as one unit, because " + reason);
    if (Error error = compile(/*whole=*/true, {}).takeError())
      return error;
  }
  reportWarnings();

  Expected<std::string> object = mergeObjects(objects(), {modules.locals, options.visibilities});
  if (!object)
    return blameInput(input, object.takeError());
  timeline.endPhase("merge");
  return object;
}

Expected<std::vector<std::string>> Compilation::makeCubins(const std::string &ptxas) {
  if (Error error = compile(/*whole=*/false, {ptxas}).takeError())
    return error;
  reportWarnings();
  std::vector<std::string> cubins;
  for (TaskResult &result : results)
    cubins.push_back(std::move(result.code));
  return cubins;
}

} // namespace

Error blameInput(MemoryBufferRef input, Error error) {
  if (error.isA<UnknownOptionError>())
    return error;
  return fileError(input.getBufferIdentifier(), toString(std::move(error)));
}

Expected<std::string> compileAMDGPU(MemoryBufferRef input, const CompileOptions &options,
                                    Cache &cache, Timeline &timeline) {
  Compilation compilation(input, options, cache, timeline);
  if (Error error = compilation.read())
    return error;
  return compilation.makeAMDGPUObject();
}

Expected<std::vector<std::string>> compileNVPTX(MemoryBufferRef input, const std::string &ptxas,
                                                const CompileOptions &options, Cache &cache,
                                                Timeline &timeline) {
  Compilation compilation(input, options, cache, timeline);
  if (Error error = compilation.read())
    return error;
  return compilation.makeCubins(ptxas);
}

} // namespace kerf
