// All of `kerf compile`: from a module to objects, and through the target's linker.

#include "link/CodeObject.h"

#include "compile/GroupBuild.h"
#include "process/Process.h"
#include "support/Scratch.h"
#include "target/nvptx/Cubins.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace kerf {
namespace {

/// Runs `command` on `objects`, under names that are the same each time.
Expected<ToolResult> link(std::vector<std::string> command, ArrayRef<std::string> objects,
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

Expected<ToolResult> linkAMDGPU(MemoryBufferRef input, const std::string &lld,
                                const CompileOptions &options, Cache &cache, Timeline &timeline) {
  Expected<std::string> object = buildAMDGPU(input, options, cache, timeline);
  if (!object)
    return object.takeError();
  return link({lld, "-flavor", "gnu", "-shared", "--no-undefined"}, *object, ".o");
}

Expected<ToolResult> linkNVPTX(MemoryBufferRef input, const std::string &ptxas,
                               const std::string &nvlink, const CompileOptions &options,
                               Cache &cache, Timeline &timeline) {
  Expected<std::vector<std::string>> cubins = buildNVPTX(input, ptxas, options, cache, timeline);
  if (!cubins)
    return cubins.takeError();
  return link({nvlink, "-arch=" + options.codegen.cpu}, *cubins, ".cubin");
}

} // namespace

Expected<ToolResult> compileAndLink(MemoryBufferRef given, const CompileOptions &callerOptions,
                                    ToolFinder findTool, Cache &cache, Timeline &timeline) {
  // A mapped file changes when it is written to, and the key must hold the bytes that are compiled.
  std::unique_ptr<MemoryBuffer> copy =
      MemoryBuffer::getMemBufferCopy(given.getBuffer(), given.getBufferIdentifier());
  MemoryBufferRef input = *copy;
  // The processor tells which tools are needed, so a hit does not have to read the module.
  bool isCuda = isCudaProcessor(callerOptions.codegen.cpu);
  Key key("compile");
  key.add(buildIdentity()).addList(callerOptions.codegen.toRecord()).add(input.getBuffer());
  key.add(utostr(to_underlying(callerOptions.optimization)));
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
  Expected<ToolResult> result = isCuda
                                    ? linkNVPTX(input, tools[0], tools[1], options, cache, timeline)
                                    : linkAMDGPU(input, tools[0], options, cache, timeline);
  if (!result)
    return handleErrors(result.takeError(), [&](const StringError &error) {
      return fileError(input.getBufferIdentifier(), error.getMessage());
    });
  timeline.endPhase("link");
  result->err.insert(0, timeline.note() + warnings);
  storeResult(cache, key, *result);
  return result;
}

} // namespace kerf
