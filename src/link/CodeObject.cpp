// `kerf compile` has one module to start with, and the target's own linker to end with.

#include "link/CodeObject.h"

#include "compile/Pipeline.h"
#include "process/Process.h"
#include "support/Scratch.h"
#include "target/Remarks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace kerf {
namespace {

class PlainLinker final : public Linker {
public:
  PlainLinker(MemoryBufferRef input, const BackEnd &backEnd, const CodegenOptions &options)
      : input(input), backEnd(backEnd), options(options) {}

  Expected<ResolvedModule> resolve() override { return ResolvedModule{.contents = input}; }
  void warn(StringRef warning) override {
    result.err += ((warning.starts_with(remarkPrefix) ? "" : "warning: ") + warning + "\n").str();
  }
  Error link(std::vector<std::string> objects) override;

  ToolResult result;

private:
  MemoryBufferRef input;
  const BackEnd &backEnd;
  const CodegenOptions &options;
};

/// The linker runs inside the folder, so that its files have the same names each time.
Error PlainLinker::link(std::vector<std::string> objects) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::vector<std::string> command = backEnd.linkCommand(options);
  command.insert(command.end(), {"-o", "linked"});
  for (auto [number, object] : enumerate(objects)) {
    command.push_back("unit" + utostr(number) + backEnd.objectExtension().str());
    if (Error error = scratch->write(command.back(), object).takeError())
      return error;
  }
  Expected<ProcessResult> run = runProgramOrFail(command, scratch->folder());
  if (!run)
    return fileError(input.getBufferIdentifier(), toString(run.takeError()));
  result.out = run->out;
  result.err += run->err;
  result.dependencies = run->libraries;
  return scratch->read("linked").moveInto(result.output);
}

} // namespace

Expected<ToolResult> compileAndLink(MemoryBufferRef given, const CompileOptions &options,
                                    ToolFinder findTool, Services &services) {
  // A mapped file changes when it is written to, and the key must hold the bytes that are compiled.
  std::unique_ptr<MemoryBuffer> input =
      MemoryBuffer::getMemBufferCopy(given.getBuffer(), given.getBufferIdentifier());
  Key key("compile");
  key.add(buildIdentity()).addList(options.codegen.toRecord()).add(input->getBuffer());
  key.add(utostr(to_underlying(options.optimization)));
  key.addEnvironment({"PTXAS_", "NVLINK_", "LLD_"});
  // The processor tells which tools are needed, so a hit does not have to read the module.
  std::vector<std::string> tools;
  for (StringRef name : BackEnd::toolNames(options.codegen.cpu)) {
    if (Error error = findTool(name).moveInto(tools.emplace_back()))
      return error;
    key.addTool(tools.back());
  }
  if (std::optional<ToolResult> cached = loadResult(services.cache, key)) {
    services.timeline.hit = true;
    return std::move(*cached);
  }

  std::unique_ptr<BackEnd> backEnd = BackEnd::create(options.codegen.cpu, std::move(tools));
  PlainLinker linker(*input, *backEnd, options.codegen);
  if (Error error = runPipeline(linker, *backEnd, options, services))
    return error;
  linker.result.err.insert(0, services.timeline.note());
  if (isWorthStoring(linker.result.output.size(), services.timeline.instructions()))
    storeResult(services.cache, key, linker.result);
  return std::move(linker.result);
}

} // namespace kerf
