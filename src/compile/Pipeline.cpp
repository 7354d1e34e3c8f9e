// The one driver. Every link, device job and `kerf compile` goes through `runPipeline`, at the end
// of this file.

#include "compile/Pipeline.h"

#include "compile/Engine.h"
#include "compile/GroupBuild.h"
#include "compile/UnitBuild.h"
#include "support/Descriptors.h"
#include "support/Threads.h"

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

/// Puts the module's name before `error`, unless the options are at fault.
Error blame(MemoryBufferRef module, Error error) {
  if (error.isA<UnknownOptionError>())
    return error;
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

  // Read: the module is verified and indexed. From here on the options are fixed.
  bool optimizes = options.optimization != Optimization::None;
  ReadOptions reading{.threads = options.threads,
                      .internalizes = optimizes && !module->isInternalized,
                      .clang = options.toolchain ? options.toolchain->clang : "",
                      .warn = [&](std::string_view warning) { linker.warn(warning); },
                      .journal = services.journal,
                      .isPrinted = options.job() != nullptr,
                      .isUnoptimized = options.job() != nullptr};
  std::unique_ptr<Program> program;
  if (Error error = readProgram(input, reading).moveInto(program))
    return error;
  if (Error error = completeOptions(*program, backEnd, options.codegen))
    return error;
  if (Error error = linker.examine(program->index()))
    return error;
  if (readsOtherFiles(program->index(), options.codegen))
    services.cache.disable();
  timeline.endPhase("read");

  // Cut: constraints give groups or units, which are laid out and extracted.
  std::unique_ptr<Target> target = Target::create(program->index().triple);
  std::optional<TaskRunner> tasks(std::in_place, options, backEnd, services);
  BuildContext context{options, *target, backEnd, *tasks, [&](MemoryBufferRef sound) {
                         return readProgram(
                             sound, {.threads = options.threads,
                                     .internalizes = reading.internalizes && sound == input,
                                     .clang = reading.clang,
                                     .isPrinted = reading.isPrinted || !(sound == input),
                                     .isUnoptimized = reading.isUnoptimized && sound == input});
                       }};
  std::unique_ptr<Build> build;
  if (optimizes)
    build = std::make_unique<GroupBuild>(input, context);
  else
    build = std::make_unique<UnitBuild>(input, context);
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
