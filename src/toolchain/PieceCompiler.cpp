// In a link a piece goes this way, and comes back as an object or as text:
//
//   text, with border and scaffolding -> clang -> bitcode -> lld -r -> object, less the scaffolding
//                                                                   -> text, from lld or clang

#include "toolchain/PieceCompiler.h"

#include "index/Graph.h"
#include "support/Error.h"
#include "target/Remarks.h"
#include "text/Edits.h"
#include "text/TextIndexer.h"
#include "toolchain/Border.h"
#include "toolchain/ClangJob.h"
#include "toolchain/Outline.h"
#include "toolchain/StandIns.h"

#include "llvm/ADT/StringExtras.h"

#include <string>

using namespace llvm;

namespace kerf {

// A callee finds dynamic LDS in a table, by the id that its kernel passes to it. LLVM 19 decides
// that no function needs that id before it has made the table, and corrects itself only for the
// functions that some kernel with a table of static LDS reaches (llvm/llvm-project pull 107092).
// So code that is right in the whole module can be wrong in a piece that lacks that kernel.

/// Returns whether a callee in the object looks up dynamic LDS.
static bool looksUpDynamicLds(StringRef object) {
  return object.contains("llvm.amdgcn.dynlds.offset.table");
}

constexpr StringLiteral needsNoId = " \"amdgpu-no-lds-kernel-id\"",
                        readsId = "@llvm.amdgcn.lds.kernel.id(";

/// The back end may have laid out the module's LDS already, or may have that still to do.
static std::vector<bool> findNeedingId(const TextModule &module, const Index &index) {
  auto isDynamicLds = [&](SymbolId id) {
    return index[id].isWorkGroupMemory() && !index[id].isDefinition;
  };
  // The last node stands for every target of an indirect call.
  NodeId targets = index.symbols.size();
  Graph calls(targets + 1);
  std::vector<bool> reads(calls.size());
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    reads[id] = symbol.isCallable() && (module.globals[id].body.contains(readsId) ||
                                        any_of(symbol.addresses, isDynamicLds));
    for (SymbolId callee : symbol.calls)
      calls[id].needs.push_back(index.resolve(callee));
    if (symbol.hasIndirectCall())
      calls[id].needs.push_back(targets);
    if (symbol.isCallable() && symbol.addressTaken)
      calls[targets].needs.push_back(id);
  }
  return findReaching(calls, reads);
}

/// Returns the text of an optimized module, in which no function that needs its kernel's id, or
/// must hand it on, says that it does without.
static Expected<std::string> withKernelIds(StringRef optimized) {
  if (!optimized.contains(needsNoId) || !optimized.contains(" addrspace(3) global "))
    return optimized.str();
  Expected<TextModule> module = TextModule::parse(optimized);
  Expected<Index> index = module ? indexText(*module) : module.takeError();
  if (!index)
    return index.takeError();

  // Other functions may share a function's group of attributes, so each gets a new one.
  std::vector<bool> needsId = findNeedingId(*module, *index);
  std::vector<Edit> edits;
  for (SymbolId id : index->ids()) {
    for (const Reference &use : module->referencesIn(module->globals[id].attributes)) {
      if (!needsId[id] || use.kind != Reference::Kind::Attributes)
        continue;
      auto [before, after] = module->attributeGroups[use.target].split(needsNoId);
      if (after.empty())
        continue;
      std::string group = "#" + utostr(module->attributeGroups.size() + id);
      edits.push_back({optimized.substr(use.offset, use.length), group});
      edits.push_back(
          {optimized.take_back(0), ("attributes " + group + " = " + before + after + "\n").str()});
    }
  }
  return applyEdits(optimized, std::move(edits));
}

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

static Expected<TaskResult> compileOnce(const Toolchain &toolchain, const CodegenOptions &codegen,
                                        const TaskRequest &request) {
  if (toolchain.job)
    return compileAsJob(toolchain, request);
  Expected<TextModule> piece = TextModule::parse(request.module);
  if (!piece)
    return piece.takeError();
  TaskResult result{.outline = Outline::of(*piece).toBytes()};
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
  BackEndJob job = plainJob(request.work);
  if (hasBorder) {
    Expected<TextModule> whole = TextModule::parse(text);
    if (!whole)
      return whole.takeError();
    job = jobWithBorder(*whole, request, codegen);
  }
  bool onlyOptimizes = request.work == Work::Optimize;
  job.code = onlyOptimizes ? BackEndJob::Code::None : BackEndJob::Code::Object;
  job.printsModule = onlyOptimizes || (optimizes(request.work) && needsOptimizedText(request));
  if (standIns)
    append_range(job.llvmOptions, standIns->llvmOptions());
  Expected<BackEndRun> run = runBackEnd(toolchain, codegen, text, job);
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
  if (Error error = onlyOptimizes ? withoutScaffolding(run->text).moveInto(result.code)
                    : isAMDGPU    ? scaffolding.remove(result.code)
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
    generated->outline = result->outline;
    append_range(optimized->warnings, generated->warnings);
    generated->warnings = std::move(optimized->warnings);
  }
  return generated;
}

} // namespace kerf
