// A piece goes this way, and comes back as an object or as text:
//
//   text, with scaffolding -> clang -> bitcode -> lld -r -> object, less the scaffolding
//                                                        -> optimized bitcode -> clang -> text

#include "toolchain/PieceCompiler.h"

#include "target/Remarks.h"
#include "text/TextIndexer.h"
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

static Expected<LldRun> runTools(const Toolchain &toolchain, const CodegenOptions &codegen,
                                 StringRef text, Work work, std::vector<std::string> options) {
  Expected<std::string> bitcode = assembleModule(toolchain.clang, text);
  if (!bitcode)
    return makeError("kerf has made a piece, and " + toString(bitcode.takeError()));
  if (!optimizes(work))
    options.emplace_back(withoutOptimizer);
  return compileWithLld(toolchain, codegen, *bitcode,
                        work == Work::Optimize ? LldOutput::OptimizedBitcode : LldOutput::Object,
                        options);
}

static Expected<std::string> readOptimized(const Toolchain &toolchain, StringRef bitcode) {
  Expected<std::string> text = printModule(toolchain.clang, bitcode, /*isVerified=*/true);
  return text ? withoutScaffolding(*text) : text.takeError();
}

static Expected<TaskResult> compileOnce(const Toolchain &toolchain, const CodegenOptions &codegen,
                                        const TaskRequest &request) {
  if (toolchain.job)
    return compileAsJob(toolchain, request);
  Expected<TextModule> piece = TextModule::parse(request.module);
  if (!piece)
    return piece.takeError();
  Scaffolding scaffolding(*piece);
  if (optimizes(request.work))
    scaffolding.defineShownVariables();
  Index index;
  std::optional<StandIns> standIns;
  if (request.work == Work::Generate) {
    if (Error error = indexText(*piece).moveInto(index))
      return error;
    standIns.emplace(*piece, index, request, toolchain.figures).addTo(scaffolding);
  }

  Expected<LldRun> run = runTools(toolchain, codegen, scaffolding.finish(), request.work,
                                  standIns ? standIns->lldOptions() : std::vector<std::string>());
  if (!run)
    return run.takeError();
  TaskResult result{.code = std::move(run->output), .aspects = findAspects(*piece)};
  if (run->hasFailed) {
    takePrintedMasks(run->messages);
    return TaskResult{.error = "lld failed: " + StringRef(run->messages).trim().str()};
  }
  if (standIns)
    standIns->read(result.code, run->messages, result);
  if (Error error = readWarnings(run->messages).moveInto(result.warnings))
    return error;
  if (Error error = request.work == Work::Optimize
                        ? readOptimized(toolchain, result.code).moveInto(result.code)
                        : scaffolding.remove(result.code))
    return error;
  if (result.summaries.empty() || !result.needsWholeModule.empty())
    return result;

  Expected<TaskResult> checked =
      compileOnce(toolchain, codegen, requestStandInsAlone(*piece, index, result.summaries));
  if (!checked)
    return checked;
  result.needsWholeModule =
      checked->error.empty() ? checked->needsWholeModule : "lld cannot compile a stand-in";
  return result;
}

/// An object that may lack kernel ids is made again in two steps, with the repair between them.
/// Few have a callee that uses dynamic LDS, and only the optimizer can tell which.
Expected<TaskResult> compilePiece(const Toolchain &toolchain, const CodegenOptions &codegen,
                                  const TaskRequest &request) {
  Expected<TaskResult> result = compileOnce(toolchain, codegen, request);
  if (!result || !result->error.empty() || (toolchain.job && toolchain.job->endsInBitcode))
    return result;
  if (request.work == Work::Optimize) {
    if (Error error = withKernelIds(result->code).moveInto(result->code))
      return error;
    return result;
  }
  if (request.work != Work::OptimizeAndGenerate || !looksUpDynamicLds(result->code))
    return result;

  Expected<TaskResult> optimized =
      compileOnce(toolchain, codegen, {.module = request.module, .work = Work::Optimize});
  if (!optimized || !optimized->error.empty())
    return optimized;
  Expected<std::string> repaired = withKernelIds(optimized->code);
  if (!repaired)
    return repaired.takeError();
  if (*repaired == optimized->code)
    return result;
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
