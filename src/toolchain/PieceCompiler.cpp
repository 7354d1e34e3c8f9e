// In a link a piece goes this way, and comes back as an object or as text:
//
//   text, with border and scaffolding -> clang -> bitcode -> lld -r -> object, less the scaffolding
//                                                                   -> text, from lld or clang

#include "toolchain/PieceCompiler.h"

#include "target/Remarks.h"
#include "text/TextIndexer.h"
#include "toolchain/Border.h"
#include "toolchain/ClangJob.h"
#include "toolchain/KernelIds.h"
#include "toolchain/StandIns.h"
#include "toolchain/TextAspects.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

/// A warning starts with lld's name, and may go on for several lines. Only that of an unknown
/// feature, which an older compiler's functions may have, does not. The remarks on one function are
/// kept together likewise.
static Expected<std::vector<std::string>> readWarnings(StringRef messages) {
  std::vector<std::string> warnings;
  for (StringRef line : split(messages, '\n')) {
    if (auto [tool, warning] = line.split(": warning: "); !warning.empty() && !tool.contains(' '))
      warnings.push_back(warning.str());
    else if (line.contains(remarkHeading))
      warnings.push_back((remarkPrefix + line).str());
    else if (line.ends_with(unknownFeatureWarning))
      warnings.push_back(line.str());
    else if (!line.empty() && !warnings.empty())
      (warnings.back() += '\n') += line;
    else if (!line.empty())
      return makeError("lld has something to say that is no warning");
  }
  // Up to LLVM 18 the back end remarks on every function, and so on the scaffolding.
  erase_if(warnings, [](StringRef warning) {
    return warning.split(remarkHeading).second.starts_with("kerf.");
  });
  return warnings;
}

static BackEndJob plainJob(Work work) {
  return {.passes = work == Work::LayOutLds         ? "amdgpu-lower-module-lds"
                    : work == Work::RunModulePasses ? modulePasses.str()
                    : optimizes(work)               ? ""
                                                    : noPasses.str()};
}

static TaskResult failureOf(BackEndRun &run, const Toolchain &toolchain) {
  takePrintedMasks(run.messages);
  return {.error =
              (toolchain.isOwn() ? "" : "lld failed: ") + StringRef(run.messages).trim().str()};
}

static Expected<TaskResult> lower(const Toolchain &toolchain, const CodegenOptions &codegen,
                                  const TaskRequest &request) {
  BackEndJob job = plainJob(request.work);
  job.code = BackEndJob::Code::None;
  job.printsModule = true;
  Expected<BackEndRun> run = runBackEnd(toolchain, codegen, request.module, job);
  if (!run)
    return run.takeError();
  if (run->hasFailed)
    return failureOf(*run, toolchain);
  TaskResult result;
  if (Error error = withKernelIds(run->text).moveInto(result.code))
    return error;
  if (Error error = readWarnings(run->messages).moveInto(result.warnings))
    return error;
  return result;
}

/// Returns the job for `text`, which is the piece with all that kerf has added.
static Expected<BackEndJob> chooseJob(StringRef text, const TaskRequest &request,
                                      const CodegenOptions &codegen, const Scratch &scratch) {
  Expected<BackEndJob> job = plainJob(request.work);
  if (optimizes(request.work) && request.hasBorder()) {
    Expected<TextModule> whole = TextModule::parse(text);
    job = whole ? jobWithBorder(*whole, request, codegen, scratch) : whole.takeError();
  }
  if (job) {
    bool onlyOptimizes = request.work == Work::Optimize;
    job->code = onlyOptimizes ? BackEndJob::Code::None : BackEndJob::Code::Object;
    job->printsModule = onlyOptimizes || (optimizes(request.work) && needsOptimizedText(request));
  }
  return job;
}

static Expected<TaskResult> compileOnce(const Toolchain &toolchain, const CodegenOptions &codegen,
                                        const TaskRequest &request) {
  if (toolchain.job)
    return compileAsJob(toolchain, request);
  Expected<TextModule> piece = TextModule::parse(request.module);
  if (!piece)
    return piece.takeError();
  TaskResult result{.aspects = findAspects(*piece)};
  // The back end rewrites such a function together with its calls, but leaves a stand-in alone.
  for (const TextGlobal &global : piece->globals)
    if (global.parameters.ends_with("...)") &&
        std::ranges::count(request.callees, global.name, &Summary::function))
      return TaskResult{.needsWholeModule = "'" + global.name + "' takes any number of arguments"};
  bool hasBorder = optimizes(request.work) && request.hasBorder();
  std::string bordered = hasBorder ? withBorder(*piece, request) : "";
  if (hasBorder && !(piece = TextModule::parse(bordered)))
    return piece.takeError();

  // Only an object of AMDGPU's can be rid of scaffolding.
  bool isAMDGPU = readTriple(piece->triple).isAMDGPU();
  Scaffolding scaffolding(*piece);
  if (optimizes(request.work) && isAMDGPU)
    scaffolding.defineShownVariables();
  Index index;
  std::optional<StandIns> standIns;
  if (isAMDGPU && request.work != Work::Optimize && (hasBorder || request.work == Work::Generate)) {
    if (Error error = indexText(*piece).moveInto(index))
      return error;
    standIns.emplace(*piece, index, request, toolchain.figures).addTo(scaffolding);
  }

  std::string text = scaffolding.finish(/*isForLld=*/!toolchain.isOwn());
  Expected<std::unique_ptr<Scratch>> scratch = Scratch::create();
  Expected<BackEndJob> job =
      scratch ? chooseJob(text, request, codegen, **scratch) : scratch.takeError();
  if (!job)
    return job.takeError();
  if (standIns)
    append_range(job->llvmOptions, standIns->llvmOptions());
  Expected<BackEndRun> run = runBackEnd(toolchain, codegen, text, *job);
  if (!run)
    return run.takeError();
  if (run->hasFailed)
    return failureOf(*run, toolchain);

  result.code = std::move(run->code);
  if (Error error =
          standIns ? standIns->read(codegen.cpu, run->messages, result) : Error::success())
    return error;
  if (Error error = readWarnings(run->messages).moveInto(result.warnings))
    return error;
  if (Error error = request.work == Work::Optimize
                        ? withoutScaffolding(run->text).moveInto(result.code)
                    : isAMDGPU ? scaffolding.remove(result.code)
                               : Error::success())
    return error;
  if (Error error = hasBorder ? readBorder(run->text, request, result) : Error::success())
    return error;
  return result;
}

/// An object that may lack kernel ids is made again in two steps, with the repair between them.
/// Few have a callee that uses dynamic LDS, and only the optimizer can tell which.
Expected<TaskResult> compilePiece(const Toolchain &toolchain, const CodegenOptions &codegen,
                                  const TaskRequest &request) {
  if (request.work == Work::LayOutLds || request.work == Work::RunModulePasses)
    return lower(toolchain, codegen, request);
  Expected<TaskResult> result = compileOnce(toolchain, codegen, request);
  if (!result || !result->error.empty() || (toolchain.job && toolchain.job->endsInBitcode))
    return result;
  if (request.work == Work::Optimize) {
    if (Error error = withKernelIds(result->code).moveInto(result->code))
      return error;
    return result;
  }
  // The back ends that have resource symbols need no repair.
  if (request.work != Work::OptimizeAndGenerate || !looksUpDynamicLds(result->code) ||
      !toolchain.figures.areLacking())
    return result;

  TaskRequest optimizing = request;
  optimizing.work = Work::Optimize;
  Expected<TaskResult> optimized = compileOnce(toolchain, codegen, optimizing);
  if (!optimized || !optimized->error.empty())
    return optimized;
  Expected<std::string> repaired = withKernelIds(optimized->code);
  if (!repaired)
    return repaired.takeError();
  if (*repaired == optimized->code)
    return result;
  if (request.hasBorder()) {
    result->needsWholeModule = "a callee that uses dynamic LDS lacks its kernel's id";
    return result;
  }
  Expected<TaskResult> generated = compileOnce(
      toolchain, codegen, {.module = std::move(*repaired), .work = Work::GenerateAlone});
  if (generated) {
    generated->aspects = result->aspects;
    append_range(optimized->warnings, generated->warnings);
    generated->warnings = std::move(optimized->warnings);
  }
  return generated;
}

} // namespace kerf
