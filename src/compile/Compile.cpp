// From an optimized module to a code object, with each function compiled once:
//
//   read -> form units -> extract each -> compile, callees first -> merge -> link

#include "compile/Compile.h"

#include "compile/Cuda.h"
#include "compile/MergeObjects.h"
#include "compile/UnitCompiler.h"
#include "support/Process.h"
#include "support/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {
namespace {

/// Whether an option steers a pass that works on the whole module. kerf runs those passes before it
/// cuts, in a process that does not have the options.
bool steersModulePass(StringRef option) {
  return option.contains("amdgpu") && (option.contains("-lds") || option.contains("ctor-dtor") ||
                                       option.contains("function-calls"));
}

/// Whether the back end may read a file, whose contents no key has.
bool readsOtherFiles(const Program &program, const CodegenOptions &options) {
  auto includes = [](StringRef assembly) {
    return assembly.contains_insensitive(".incbin") || assembly.contains_insensitive(".include");
  };
  auto namesFile = [](StringRef option) {
    return option.starts_with("@") || sys::fs::is_regular_file(option) ||
           sys::fs::is_regular_file(option.split('=').second);
  };
  return any_of(options.llvmOptions, namesFile) ||
         includes(program.module().getModuleInlineAsm()) ||
         any_of(program.index().symbols,
                [&](const Symbol &symbol) { return any_of(symbol.assembly, includes); });
}

class Compilation {
public:
  Compilation(MemoryBufferRef input, const CompileOptions &options, Cache &cache,
              Timeline &timeline)
      : input(input), options(options), cache(cache), timeline(timeline) {}

  Error read();
  const Triple &triple() const { return program->module().getTargetTriple(); }

  Expected<std::string> makeAMDGPUObject();
  Expected<std::vector<UnitResult>> makeCubins(const std::string &ptxas);

private:
  bool mustStayWhole() const;
  /// False if the module has to be compiled whole instead.
  Expected<bool> compile(bool whole, const Assembler &assembler);
  std::vector<ObjectToMerge> objects() const;
  void reportWarnings() const;
  Error blame(Error error) const;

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

Error Compilation::blame(Error error) const {
  if (error.isA<UnknownOptionError>())
    return error;
  return fileError(input.getBufferIdentifier(), toString(std::move(error)));
}

Error Compilation::read() {
  Expected<Source> source = Source::fromBuffer(input, options.warn, defaultDataLayout);
  if (!source)
    return source.takeError();
  if (Error error =
          Program::load(std::move(*source), options.threads, options.warn).moveInto(program))
    return error;
  options.codegen.triple = triple().str();
  target = Target::create(triple().str(), options.codegen.cpu);
  if (readsOtherFiles(*program, options.codegen))
    cache.disable();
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
                                      : "(variables)");
  if (Error error = extractUnits(*program, *target, units, triple().isAMDGPU()).moveInto(modules))
    return blame(std::move(error));
  timeline.endPhase("cut");

  auto compiled = compileUnits(units, modules.modules, names, options, assembler, cache, timeline);
  if (!compiled)
    return blame(compiled.takeError());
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
  for (auto [result, module] : zip_equal(results, modules.modules)) {
    for (const std::string &warning : result.warnings) {
      // LLVM quotes names.
      SmallVector<StringRef> pieces(split(warning, '\''));
      for (size_t quoted = 1; quoted < pieces.size(); quoted += 2)
        pieces[quoted] = module.programName(pieces[quoted]);
      warn(options.warn, join(pieces, "'"));
    }
  }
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
    return blame(object.takeError());
  timeline.endPhase("merge");
  return object;
}

Expected<std::vector<UnitResult>> Compilation::makeCubins(const std::string &ptxas) {
  std::string &features = options.codegen.features;
  if (std::string version = ptxFeatureOf(program->index());
      !version.empty() && !StringRef(features).contains("+ptx"))
    features += (features.empty() ? "" : ",") + version;
  if (Error error = compile(/*whole=*/false, ptxAssembler(ptxas, options.codegen)).takeError())
    return error;
  reportWarnings();
  return std::move(results);
}

/// Runs `command` on `objects`, under names that are the same each time.
Expected<ToolResult> link(std::vector<std::string> command, ArrayRef<StringRef> objects,
                          StringRef extension) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  command.insert(command.end(), {"-o", "linked"});
  for (auto [number, object] : enumerate(objects)) {
    command.push_back("unit" + utostr(number) + extension.str());
    if (Error error = scratch->write(command.back(), object).takeError())
      return error;
  }
  Expected<ProcessResult> run = runProgramOrFail(command, scratch->folder());
  if (!run)
    return run.takeError();
  Expected<std::string> output = readFile(scratch->path("linked"));
  if (!output)
    return output.takeError();
  return ToolResult{std::move(*output), run->out, run->err, run->libraries};
}

Expected<ToolResult> linkAMDGPU(Compilation &compilation, const std::string &lld) {
  Expected<std::string> object = compilation.makeAMDGPUObject();
  if (!object)
    return object.takeError();
  return link({lld, "-flavor", "gnu", "-shared", "--no-undefined"}, {*object}, ".o");
}

Expected<ToolResult> linkNVPTX(Compilation &compilation, const std::string &ptxas,
                               const std::string &nvlink, const std::string &cpu) {
  Expected<std::vector<UnitResult>> cubins = compilation.makeCubins(ptxas);
  if (!cubins)
    return cubins.takeError();
  return link({nvlink, "-arch=" + cpu},
              to_vector_of<StringRef>(map_range(*cubins, std::mem_fn(&UnitResult::code))),
              ".cubin");
}

} // namespace

Expected<std::string> compileAMDGPU(MemoryBufferRef input, const CompileOptions &options,
                                    Cache &cache, Timeline &timeline) {
  Compilation compilation(input, options, cache, timeline);
  if (Error error = compilation.read())
    return error;
  if (!compilation.triple().isAMDGCN())
    return fileError(input.getBufferIdentifier(), "not an AMDGPU module");
  return compilation.makeAMDGPUObject();
}

Expected<ToolResult> compileAndLink(MemoryBufferRef input, const CompileOptions &callerOptions,
                                    ToolFinder findTool, Cache &cache, Timeline &timeline) {
  // The processor tells which tools are needed, so a hit does not have to read the module.
  bool isCuda = callerOptions.codegen.cpu.starts_with("sm_");
  Key key("compile");
  key.add(buildIdentity()).addList(callerOptions.codegen.toRecord()).add(input.getBuffer());
  key.addEnvironment({"PTXAS_", "NVLINK_", "LLD_"});
  std::vector<std::string> tools;
  for (StringRef name :
       isCuda ? SmallVector<StringRef>{"ptxas", "nvlink"} : SmallVector<StringRef>{"ld.lld"}) {
    if (Error error = findTool(name).moveInto(tools.emplace_back()))
      return error;
    key.addTool(tools.back());
  }
  if (std::optional<ToolResult> cached = loadResult(cache, key)) {
    timeline.hit = true;
    return std::move(*cached);
  }

  std::string warnings;
  CompileOptions options = callerOptions;
  options.warn = [&](std::string_view warning) { ((warnings += "warning: ") += warning) += '\n'; };
  Compilation compilation(input, options, cache, timeline);
  if (Error error = compilation.read())
    return error;
  if (isCuda ? !compilation.triple().isNVPTX() : !compilation.triple().isAMDGCN())
    return fileError(input.getBufferIdentifier(),
                     "cannot compile a module for '" + compilation.triple().str() + "' to '" +
                         options.codegen.cpu +
                         "'; kerf compiles amdgcn to gfx*, and nvptx to sm_*");

  Expected<ToolResult> result =
      isCuda ? linkNVPTX(compilation, tools[0], tools[1], options.codegen.cpu)
             : linkAMDGPU(compilation, tools[0]);
  if (!result)
    return handleErrors(result.takeError(), [&](const StringError &error) {
      return fileError(input.getBufferIdentifier(), error.getMessage());
    });
  timeline.endPhase("link");
  result->err.insert(0, warnings);
  storeResult(cache, key, *result);
  return result;
}

} // namespace kerf
