// From an optimized module to objects, with each function compiled once:
//
//   read -> form units -> extract each -> compile, callees first -> merge

#include "compile/Compile.h"

#include "compile/Input.h"
#include "compile/MergeObjects.h"
#include "compile/UnitCompiler.h"

using namespace llvm;

namespace kerf {
namespace {

/// Whether an option steers a pass that works on the whole module. kerf runs those passes before it
/// cuts, in a process that does not have the options.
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
  bool mustStayWhole() const;
  /// False if the module has to be compiled whole instead.
  Expected<bool> compile(bool whole, const Assembler &assembler);
  std::vector<ObjectToMerge> objects() const;
  void reportWarnings() const;

  MemoryBufferRef input;
  CompileOptions options;
  Cache &cache;
  Timeline &timeline;

  std::unique_ptr<Program> program;
  std::unique_ptr<Target> target;
  std::vector<Unit> units;
  UnitModules modules;
  std::vector<UnitResult> results;
};

Error Compilation::read() {
  if (Error error = readProgram(input, options, cache).moveInto(program))
    return error;
  target = Target::create(triple().str(), options.codegen.cpu);
  timeline.endPhase("read");
  return Error::success();
}

bool Compilation::mustStayWhole() const {
  // Other runtimes have notes that describe the object as a whole.
  if (triple().getOS() != Triple::AMDHSA)
    return true;
  auto isCallable = [](const Symbol &symbol) {
    return symbol.definedFunction() && !isEntryPoint(*symbol.definedFunction());
  };
  return any_of(options.codegen.llvmOptions, steersModulePass) &&
         any_of(program->index().symbols, isCallable);
}

Expected<bool> Compilation::compile(bool whole, const Assembler &assembler) {
  auto lower = [&](Module &module) { return target->lower(*program, Cut::Functions, module); };
  if (!whole && target->needsLowering(*program, Cut::Functions))
    if (Error error = Program::rewrite(program, options.warn, lower))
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
  results = compiled->value_or(std::vector<UnitResult>());
  return compiled->has_value();
}

std::vector<ObjectToMerge> Compilation::objects() const {
  std::vector<ObjectToMerge> objects;
  for (auto [unit, module, result] : zip_equal(units, modules.modules, results))
    objects.push_back({result.code, &module.programNames, unit.functions > 0, unit.placeInObject});
  return objects;
}

void Compilation::reportWarnings() const {
  for (auto [result, module] : zip_equal(results, modules.modules))
    for (const std::string &warning : result.warnings)
      warn(options.warn, module.withProgramNames(warning));
}

Expected<std::string> Compilation::makeAMDGPUObject() {
  Expected<bool> done = compile(mustStayWhole(), {});
  if (done && (!*done || !haveOneTarget(objects()))) {
    if (Error error = read())
      return error;
    done = compile(/*whole=*/true, {});
  }
  if (!done)
    return done.takeError();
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
  for (UnitResult &result : results)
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
