// From a module that is linked but not optimized, to objects:
//
//   read -> form groups -> extract each -> optimize and compile each -> the variables -> merge
//
// A worker takes a small group all the way to an object. A large one it only optimizes, and the
// result is compiled function by function, as any optimized module is.

#include "compile/GroupBuild.h"

#include "compile/Input.h"
#include "compile/TaskRunner.h"
#include "plan/GroupLayout.h"
#include "target/amdgpu/MergeObjects.h"

#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace kerf {
namespace {

/// In instructions: about a second of code generation.
constexpr uint64_t largeGroup = 20'000;

// These objects come from LLVM or from a cache entry with a good hash, so they are well formed.
object::ELF64LEObjectFile openObject(StringRef bytes) {
  return cantFail(object::ELF64LEObjectFile::create({bytes, ""}));
}

bool isUndefined(object::ELFSymbolRef symbol) {
  return cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined;
}

bool hasFunctions(StringRef object) {
  object::ELF64LEObjectFile file = openObject(object);
  return any_of(file.symbols(), [](object::ELFSymbolRef symbol) {
    return symbol.getELFType() == ELF::STT_FUNC && !isUndefined(symbol);
  });
}

class Build {
public:
  Build(MemoryBufferRef input, const CompileOptions &options, Assembler assembler, Cache &cache,
        Timeline &timeline)
      : input(input), options(options), assembler(std::move(assembler)), cache(cache),
        timeline(timeline) {}

  Error run(bool whole);

  std::vector<ObjectToMerge> objects() const;
  Expected<std::string> merge() const;
  std::vector<std::string> takeCubins();
  void reportWarnings() const;

private:
  /// A group's objects: one, unless it is a large group for NVPTX.
  struct Piece {
    UnitModule module;
    std::vector<std::string> objects, warnings;
  };

  bool isAMDGPU() const { return assembler.ptxas.empty(); }
  bool isLarge(const Group &group) const;
  Error compile(ArrayRef<Group> groups, std::vector<UnitModule> modules);
  Error compileOptimized(Piece &piece, StringRef bitcode);
  std::vector<std::string> undefinedSymbols() const;

  MemoryBufferRef input;
  CompileOptions options;
  Assembler assembler;
  Cache &cache;
  Timeline &timeline;

  std::unique_ptr<NativeProgram> program;
  Grouping grouping;
  const Group *largest = nullptr;
  StringMap<std::string> locals;
  std::vector<Piece> pieces;
};

bool Build::isLarge(const Group &group) const {
  // Units make NVPTX's local symbols external for good, and two groups may have one of a name.
  return group.functions > 1 && group.instructions >= largeGroup &&
         (isAMDGPU() || &group == largest);
}

Error Build::compileOptimized(Piece &piece, StringRef bitcode) {
  CompileOptions later = options;
  later.visibilities.clear();
  later.warn = [&](std::string_view warning) { piece.warnings.emplace_back(warning); };
  MemoryBufferRef module(bitcode, input.getBufferIdentifier());
  if (!isAMDGPU())
    return compileNVPTX(module, assembler.ptxas, later, cache, timeline).moveInto(piece.objects);
  return compileAMDGPU(module, later, cache, timeline).moveInto(piece.objects.emplace_back());
}

Error Build::compile(ArrayRef<Group> groups, std::vector<UnitModule> modules) {
  const Index &index = program->index();
  std::vector<Unit> units;
  std::vector<std::string> names;
  for (auto [group, module] : zip_equal(groups, modules)) {
    module.request.work = isLarge(group) ? Work::Optimize : Work::OptimizeAndGenerate;
    units.push_back({.functions = group.functions, .instructions = group.instructions});
    // A kernel is what users know a group by.
    auto rank = [&](SymbolId id) {
      const Function *function = index[id].definedFunction();
      return !function ? 2 : !isEntryPoint(*function);
    };
    names.emplace_back(group.functions ? index[std::ranges::min(group.symbols, {}, rank)].name()
                                       : variablesName);
  }
  auto results = compileUnits(units, modules, names, options, assembler, cache, timeline);
  if (!results)
    return blameInput(input, results.takeError());
  timeline.endPhase("compile");

  // Only a unit that is compiled against summaries asks for the whole module.
  for (auto [group, module, result] : zip_equal(groups, modules, results->results)) {
    Piece &piece = pieces.emplace_back(Piece{std::move(module), {}, std::move(result.warnings)});
    if (!isLarge(group))
      piece.objects.push_back(std::move(result.code));
    else if (Error error = compileOptimized(piece, result.code))
      return error;
  }
  return Error::success();
}

std::vector<std::string> Build::undefinedSymbols() const {
  std::vector<std::string> names;
  for (const Piece &piece : pieces) {
    object::ELF64LEObjectFile file = openObject(piece.objects.front());
    for (object::ELFSymbolRef symbol : file.symbols())
      if (isUndefined(symbol))
        names.emplace_back(piece.module.programName(cantFail(symbol.getName())));
  }
  return names;
}

Error Build::run(bool whole) {
  pieces.clear();
  if (Error error = readProgram(input, options, cache).moveInto(program))
    return error;
  if (!options.isInternalized)
    internalize(*program);
  timeline.endPhase("read");

  std::unique_ptr<Target> target = Target::create(options.codegen.triple, options.codegen.cpu);
  // At -O0 the optimizer removes nothing, so the groups may not either.
  grouping = formGroups(*program, *target, whole || options.codegen.optimizerLevel == 0);
  if (!whole && options.codegen.optimizerLevel == 0)
    grouping.reasonForOneGroup = "at -O0 nothing may be removed";
  if (!grouping.reasonForOneGroup.empty())
    timeline.addFallback("optimizing the module as one group, because " +
                         grouping.reasonForOneGroup);
  if (!grouping.groups.empty())
    largest = &*std::ranges::max_element(grouping.groups, {}, &Group::instructions);
  GroupExtractor extractor(*program, *target, grouping, /*willBeMerged=*/isAMDGPU());
  locals = extractor.locals();
  auto modules = extractor.extractGroups();
  if (!modules)
    return blameInput(input, modules.takeError());
  timeline.endPhase("cut");
  if (Error error = compile(grouping.groups, std::move(*modules)))
    return error;

  Expected<UnitModule> variables =
      extractor.extractVariables(isAMDGPU() ? undefinedSymbols() : std::vector<std::string>());
  if (!variables)
    return blameInput(input, variables.takeError());
  return compile(grouping.variables, {std::move(*variables)});
}

std::vector<ObjectToMerge> Build::objects() const {
  std::vector<ObjectToMerge> objects;
  for (const Piece &piece : pieces) {
    bool hasCode = hasFunctions(piece.objects.front());
    objects.push_back({piece.objects.front(), &piece.module.programNames, hasCode, hasCode});
  }
  return objects;
}

Expected<std::string> Build::merge() const {
  Expected<std::string> object = mergeObjects(objects(), {locals, options.visibilities});
  if (!object)
    return blameInput(input, object.takeError());
  timeline.endPhase("merge");
  return object;
}

std::vector<std::string> Build::takeCubins() {
  std::vector<std::string> cubins;
  for (Piece &piece : pieces)
    std::ranges::move(piece.objects, std::back_inserter(cubins));
  return cubins;
}

void Build::reportWarnings() const {
  for (const Piece &piece : pieces)
    for (const std::string &warning : piece.warnings)
      warn(options.warn, piece.module.withProgramNames(warning));
}

} // namespace

Expected<std::string> buildAMDGPU(MemoryBufferRef input, const CompileOptions &options,
                                  Cache &cache, Timeline &timeline) {
  if (options.optimization == Optimization::None)
    return compileAMDGPU(input, options, cache, timeline);
  Build build(input, options, {}, cache, timeline);
  if (Error error = build.run(options.optimization == Optimization::Whole))
    return error;
  if (!haveOneTarget(build.objects())) {
    timeline.addFallback("optimizing the module as one group, because its functions disagree on "
                         "xnack or sramecc");
    if (Error error = build.run(/*whole=*/true))
      return error;
  }
  build.reportWarnings();
  return build.merge();
}

Expected<std::vector<std::string>> buildNVPTX(MemoryBufferRef input, const std::string &ptxas,
                                              const CompileOptions &options, Cache &cache,
                                              Timeline &timeline) {
  if (options.optimization == Optimization::None)
    return compileNVPTX(input, ptxas, options, cache, timeline);
  Build build(input, options, {ptxas}, cache, timeline);
  if (Error error = build.run(options.optimization == Optimization::Whole))
    return error;
  build.reportWarnings();
  return build.takeCubins();
}

} // namespace kerf
