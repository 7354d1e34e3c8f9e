#include "compile/Compilation.h"

#include "compile/GroupBuild.h"
#include "support/Descriptors.h"
#include "toolchain/ReadModule.h"

using namespace llvm;

namespace kerf {

/// Returns whether the back end may read a file, whose contents no key has.
static bool readsOtherFiles(const Index &index, const CodegenOptions &options) {
  auto namesFile = [](StringRef option) {
    return option.starts_with("@") || hasContents(option) || hasContents(option.split('=').second);
  };
  return any_of(options.llvmOptions, namesFile) || includesFile(index.assembly) ||
         any_of(index.symbols,
                [&](const Symbol &symbol) { return any_of(symbol.assembly, includesFile); });
}

Error Compilation::read(MemoryBufferRef module, StringRef text, const TextIndexOptions &kind) {
  input = module;
  StringRef name = module.getBufferIdentifier();
  ReadOptions reading{options.threads, options.toolchain.clang, !text.empty(), kind};
  if (Error error =
          readModule({text.empty() ? module.getBuffer() : text, name}, reading).moveInto(program))
    return error;
  CodegenOptions &codegen = options.codegen;
  if (!backEnd->accepts(index().triple))
    return fileError(name, "cannot compile a module for '" + index().triple.str() + "' to '" +
                               codegen.cpu + "'; kerf compiles amdgcn to gfx*, and nvptx to sm_*");
  codegen.triple = index().triple.str();
  backEnd->completeOptions(index(), codegen);
  for (const Symbol &symbol : index().symbols)
    instructions += symbol.instructions;
  return Error::success();
}

Error Compilation::cut(Result &own) {
  own.isRepeatable = !readsOtherFiles(index(), options.codegen);
  target = Target::create(index().triple);
  tasks.emplace(options, topic, index(), own.isRepeatable);
  context.emplace(options, *target, *backEnd, *tasks, input.getBufferIdentifier());
  if (bucketing)
    build = std::make_unique<GroupBuild>(input.getBuffer(), *bucketing, *context);
  else
    build = std::make_unique<OptimizedBuild>(*context);
  return build->cut(std::move(program));
}

void Compilation::addSteps(StepGraph &graph, StringRef name) {
  // Constraints give buckets, which are laid out and extracted.
  graph.then("cut", [this](StepContext &own) { return cut(own.step.result); }).subject = name;
  // Each bucket comes from the cache or from the toolchain.
  graph.then("compile", [this](StepContext &) { return build->compile(); }).subject = name;
  // The buckets' objects become what the whole module would have been compiled to.
  Step &merge = graph.then("merge", [this](StepContext &own) {
    Error error = build->merge(visibilities).moveInto(result);
    own.step.result.fallbacks = result.fallbacks;
    own.step.result.choices = result.choices;
    return error;
  });
  merge.subject = name;
}

std::string Compilation::note() const {
  return result.fallbacks.empty() ? "" : "kerf: note: " + join(result.fallbacks, "; ") + "\n";
}

} // namespace kerf
