// A device job becomes these steps:
//
//   source -> front end -> text -> buckets -> clang -cc1 -> objects -> merged object
//                                                        -> bitcode -> linked bitcode

#include "rewrite/DeviceBuckets.h"

#include "compile/Compilation.h"
#include "driver/DeviceFlags.h"
#include "driver/FlagTable.h"
#include "messages/Messages.h"
#include "support/Demangle.h"
#include "support/Path.h"
#include "target/amdgpu/CodeObjects.h"
#include "text/Whereabouts.h"
#include "toolchain/BitcodeBackEnd.h"
#include "toolchain/Probe.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral moduleName = "unoptimized.ll";

class DeviceJob {
public:
  DeviceJob(Job given, unsigned llvmVersion, CompileOptions options,
            const Surroundings &surroundings)
      : job(std::move(given)), flags(readFlags(job.words)), llvmVersion(llvmVersion),
        rest(*options.toolchain.job),
        compilation(options,
                    rest.endsInBitcode ? createBitcodeBackEnd(options.toolchain)
                                       : createAMDGPUBackEnd(),
                    createSourceBucketing(rest, /*mayGrow=*/!surroundings.settings.bucketSize),
                    surroundings.cache) {}

  Expected<StepGraph> plan();

private:
  StringRef name() const { return lastValue(flags, "-main-file-name"); }
  Error read(Result &frontEnd);
  Error addMessages(const StepContext &context);
  Error finish(StepContext &context);

  Job job;
  std::vector<Flag> flags;
  unsigned llvmVersion;
  ClangJob rest;
  Compilation compilation;
  std::unique_ptr<Scratch> scratch;
  std::string module, printed;
  HiddenWhereabouts hidden;
};

Expected<StepGraph> DeviceJob::plan() {
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  StepGraph graph;
  graph.add(
      {.name = "front end",
       .job = withAction(job, {"-emit-llvm", "-disable-llvm-passes"}, scratch->path(moduleName))});
  graph.then("read", [this](StepContext &context) { return read(context.previous); });
  compilation.addSteps(graph, name());
  graph.then("link", [this](StepContext &context) { return finish(context); });
  return graph;
}

Error DeviceJob::read(Result &frontEnd) {
  // The back end's messages come before the front end's last line.
  printed = std::exchange(frontEnd.err, "");
  if (Error error = scratch->read(moduleName).moveInto(module))
    return error;
  hidden = hideWhereabouts(module, {.unitId = lastValue(flags, "-cuid"),
                                    .folder = lastValue(flags, "-fdebug-compilation-dir"),
                                    .endsInText = rest.endsInBitcode});
  // Whether the optimizer internalizes ahead of LTO depends on the release, so that is not assumed.
  bool internalizes = rest.internalizes() && lastValue(flags, "-flto").empty() &&
                      compilation.options.codegen.optimizerLevel > 0;
  return compilation.read({module, name()}, module,
                          {.isUnoptimized = true, .internalizes = internalizes});
}

Error DeviceJob::addMessages(const StepContext &context) {
  std::vector<BackEndMessage> messages;
  for (std::string &warning : compilation.result.warnings) {
    hidden.inText.restore(warning);
    BackEndMessage &message = messages.emplace_back(BackEndMessage::fromWarning(warning));
    // This warning spells a name as the source does.
    if (size_t at = message.line.find("'" + message.function + "'");
        at != std::string::npos && message.isAboutFrame())
      message.line.replace(at + 1, message.function.size(), readableName(message.function));
  }
  if (messages.empty())
    return Error::success();
  Expected<std::string> original = scratch->read(moduleName);
  if (!original)
    return original.takeError();
  putInOrder(messages, *original, llvmVersion);
  return addBackEndMessages(printed, std::move(messages), *original, job, context, *scratch);
}

Error DeviceJob::finish(StepContext &context) {
  if (Error error = addMessages(context))
    return error;
  context.step.result.err = printed;
  std::string &code = compilation.result.object;
  hidden.inResult.restore(code);
  if (rest.endsInBitcode)
    if (Error error =
            finishBitcode(compilation.options.toolchain, code, sourceOf(job)).moveInto(code))
      return error;
  return writeFile(job.output(), code);
}

Error replaceDeviceJob(Step &step, const Surroundings &surroundings) {
  Job job = std::exchange(step.job, {});
  if (Error error = decline(findObstacle(job)))
    return error;
  CompileOptions options = CompileOptions::from(surroundings.settings, sourceBucketSize);
  options.codegen = {.cpu = processorOf(job), .optimizerLevel = optimizationLevelOf(job)};
  Toolchain &toolchain = options.toolchain;
  toolchain = {.clang = absolutePath(job.words.front()),
               .job = afterFrontEnd(job),
               .obstacleToStandIns = "only a link compiles against stand-ins"};
  Expected<Banner> banner = askVersion({toolchain.clang}, surroundings.cache);
  if (!banner)
    return banner.takeError();
  if (banner->major() < oldestLlvm)
    return decline(Counter::OldToolchain, "its compiler is '" + banner->title() +
                                              "', and kerf needs clang " + Twine(oldestLlvm) +
                                              " or later");
  toolchain.libraries = std::move(banner->libraries);

  step.name.clear();
  step.architecture = architectureOf(job);
  auto own = std::make_shared<DeviceJob>(job, banner->major(), options, surroundings);
  step.action = [own](StepContext &) { return own->plan(); };
  return Error::success();
}

} // namespace

Error compileInBuckets(StepGraph &graph, const Surroundings &surroundings) {
  for (Step &step : graph)
    if (Error error =
            step.job.isForDevice() ? replaceDeviceJob(step, surroundings) : Error::success())
      return error;
  return Error::success();
}

} // namespace kerf
