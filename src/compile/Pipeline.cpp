// The one driver. Every link, device job and `kerf compile` goes through `runPipeline`, at the end
// of this file.

#include "compile/Pipeline.h"

#include "compile/GroupBuild.h"
#include "support/Descriptors.h"
#include "support/Threads.h"
#include "toolchain/ReadModule.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// Returns whether the back end may read a file, whose contents no key has.
bool readsOtherFiles(const Index &index, const CodegenOptions &options) {
  auto includes = [](StringRef assembly) {
    return assembly.contains_insensitive(".incbin") || assembly.contains_insensitive(".include");
  };
  auto namesFile = [](StringRef option) {
    return option.starts_with("@") || hasContents(option) || hasContents(option.split('=').second);
  };
  return any_of(options.llvmOptions, namesFile) || includes(index.assembly) ||
         any_of(index.symbols,
                [&](const Symbol &symbol) { return any_of(symbol.assembly, includes); });
}

/// Adds to `codegen` what the module decides.
Error completeOptions(const Program &program, const BackEnd &backEnd, CodegenOptions &codegen) {
  const Index &index = program.index();
  if (!backEnd.accepts(index.triple))
    return fileError(program.name(), "cannot compile a module for '" + index.triple.str() +
                                         "' to '" + codegen.cpu +
                                         "'; kerf compiles amdgcn to gfx*, and nvptx to sm_*");
  codegen.triple = index.triple.str();
  backEnd.completeOptions(index, codegen);
  return Error::success();
}

Error blame(MemoryBufferRef module, Error error) {
  return fileError(module.getBufferIdentifier(), toString(std::move(error)));
}

} // namespace

Error runPipeline(Linker &linker, const BackEnd &backEnd, CompileOptions options,
                  Services &services) {
  Timeline &timeline = services.timeline;

  // Resolve: the inputs become one module.
  Expected<ResolvedModule> module = linker.resolve();
  if (!module)
    return module.takeError();
  MemoryBufferRef input = module->contents;

  // Read: the module is indexed as text. From here on the options are fixed.
  bool isFromFrontEnd = options.job() != nullptr, hasText = !module->text.empty();
  ReadOptions reading{.threads = options.threads,
                      .clang = options.toolchain.clang,
                      .isPrinted = isFromFrontEnd || options.toolchain.isOwn() || hasText,
                      .index = {.isUnoptimized = isFromFrontEnd,
                                .internalizes = !module->isInternalized,
                                .isLinked = !isFromFrontEnd}};
  std::unique_ptr<Program> program;
  MemoryBufferRef read(hasText ? StringRef(module->text) : input.getBuffer(),
                       input.getBufferIdentifier());
  if (Error error = readModule(read, reading).moveInto(program))
    return error;
  std::string().swap(module->text);
  if (Error error = completeOptions(*program, backEnd, options.codegen))
    return error;
  if (Error error = linker.examine(program->index()))
    return error;
  if (readsOtherFiles(program->index(), options.codegen))
    services.cache.disable();
  timeline.endPhase("read");

  // Cut: constraints give groups, which are laid out and extracted.
  std::unique_ptr<Target> target = Target::create(program->index().triple);
  std::optional<TaskRunner> tasks(std::in_place, options, services);
  BuildContext context{options, *target, backEnd, *tasks, [&](MemoryBufferRef text) {
                         return readModule(text, {.threads = options.threads, .isPrinted = true});
                       }};
  auto build = std::make_unique<GroupBuild>(input, context);
  if (Error error = build->cut(std::move(program)))
    return blame(input, std::move(error));
  timeline.endPhase("cut");

  // Compile: each piece comes from the cache or from a worker. Then the workers end.
  build->schedule(std::nullopt, [](TaskId) { return Error::success(); });
  if (Error error = tasks->run())
    return blame(input, std::move(error));
  tasks.reset();
  timeline.endPhase("compile");

  // Merge: the pieces' objects become what the whole module would have been compiled to.
  Expected<BuildResult> result = build->merge(module->visibilities);
  if (!result)
    return blame(input, result.takeError());
  for (const std::string &warning : result->warnings)
    linker.warn(warning);
  timeline.fallback = join(result->fallbacks, "; ");
  for (const std::string &choice : result->choices)
    if (!is_contained(timeline.choices, choice))
      timeline.choices.push_back(choice);
  timeline.endPhase("merge");

  // Link: the target's own linker makes the code object. Freeing the IR takes as long.
  if (Error error = runThreads(2, [&](unsigned thread) -> Error {
        if (thread == 0)
          return linker.link(std::move(result->objects));
        build.reset();
        return Error::success();
      }))
    return error;
  timeline.endPhase("link");
  return Error::success();
}

} // namespace kerf
