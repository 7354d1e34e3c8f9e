// A device job becomes these steps:
//
//   source -> front end -> text -> buckets -> clang -cc1 -> objects -> merged object
//                                                        -> bitcode -> linked bitcode
//                                                        -> PTX     -> joined PTX

#include "rewrite/DeviceBuckets.h"

#include "compile/Compilation.h"
#include "compile/RestoreObject.h"
#include "driver/DeviceFlags.h"
#include "driver/FlagTable.h"
#include "messages/Messages.h"
#include "rewrite/Ptxas.h"
#include "support/Demangle.h"
#include "target/amdgpu/CodeObjects.h"
#include "target/nvptx/SourcePtx.h"
#include "text/Whereabouts.h"
#include "toolchain/BitcodeBackEnd.h"

using namespace llvm;

namespace kerf {
namespace {

class DeviceJob {
public:
  DeviceJob(Job given, const CompileOptions &options, const SourceJobs &jobs)
      : job(std::move(given)), flags(readFlags(job.words)), jobs(jobs),
        rest(*options.toolchain.job),
        compilation(options,
                    rest.endsInBitcode ? createBitcodeBackEnd(options.toolchain)
                    : endsInPtx()      ? createSourcePtxBackEnd()
                                       : createAMDGPUBackEnd(),
                    createSourceBucketing(rest, /*mayGrow=*/!jobs.surroundings.settings.bucketSize),
                    jobs.surroundings.history.topic(sourceOf(job), architectureOf(job))) {}

  StepGraph plan();

private:
  StringRef name() const { return lastValue(flags, "-main-file-name"); }
  bool endsInPtx() const { return modelOf(job) == Model::Cuda && !rest.endsInBitcode; }
  Error read(Result &frontEnd, Result &own);
  Error readForPtx(Result &own);
  Error takeMessagesOfJob(const StepContext &context, const Scratch &scratch);
  Error addMessages(const StepContext &context);
  Error finish(StepContext &context);

  Job job;
  std::vector<Flag> flags;
  const SourceJobs &jobs;
  ClangJob rest;
  Compilation compilation;
  std::string module, printed;
  HiddenWhereabouts hidden;
  Masks literals;
};

StepGraph DeviceJob::plan() {
  StepGraph graph;
  graph
      .then("front end",
            [this](StepContext &context) {
              return jobs.frontEnds.printModule(job, jobs.identity, context).moveInto(module);
            })
      .job = job;
  graph.then("read",
             [this](StepContext &context) { return read(context.previous, context.step.result); });
  compilation.addSteps(graph, name());
  graph.then("link", [this](StepContext &context) { return finish(context); });
  return graph;
}

Error DeviceJob::readForPtx(Result &own) {
  // PTX joins each file's folder and name in ways that placeholders would not survive.
  if (!StringRef(module).contains("\n!llvm.dbg.cu = "))
    hidden = hideWhereabouts(module, {.endsInText = true});
  CompileOptions &options = compilation.options;
  if (Error error = options.codegen.optimizerLevel > 0 ? loosenConstants(module).moveInto(literals)
                                                       : Error::success())
    return error;
  if (Error error = compilation.read({module, name()}, module, {.isUnoptimized = true}))
    return error;
  if (StringRef obstacle = findObstacleToJoiningPtx(compilation.index(), module);
      !obstacle.empty() && !std::exchange(options.optimizesWhole, true))
    own.fallbacks = {"optimizing the module as one bucket, because " + obstacle.str()};
  return Error::success();
}

Error DeviceJob::read(Result &frontEnd, Result &own) {
  // The back end's messages come before the front end's last line.
  printed = std::exchange(frontEnd.err, "");
  if (endsInPtx())
    return readForPtx(own);
  hidden = hideWhereabouts(module, {.folder = lastValue(flags, "-fdebug-compilation-dir"),
                                    .endsInText = rest.endsInBitcode});
  // Whether the optimizer internalizes ahead of LTO depends on the release, so that is not assumed.
  bool internalizes = rest.internalizes() && lastValue(flags, "-flto").empty() &&
                      compilation.options.codegen.optimizerLevel > 0;
  return compilation.read({module, name()}, module,
                          {.isUnoptimized = true, .internalizes = internalizes});
}

/// A function that clang has outlined has no place in the source that kerf could find.
Error DeviceJob::takeMessagesOfJob(const StepContext &context, const Scratch &scratch) {
  Job whole = job;
  whole.setOutput(scratch.path("for-messages"));
  Expected<ProcessResult> run = context.run(whole);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return decline(Counter::Message, "the compiler reports an error");
  printed = std::move(run->err);
  context.step.result.choices.emplace_back(
      "running the device's job whole too, because its optimizer has messages");
  return Error::success();
}

Error DeviceJob::addMessages(const StepContext &context) {
  std::vector<BackEndMessage> messages;
  for (std::string &warning : compilation.result.warnings) {
    hidden.inMessages.restore(warning);
    BackEndMessage &message = messages.emplace_back(BackEndMessage::fromWarning(warning));
    // This warning spells a name as the source does.
    if (size_t at = message.line.find("'" + message.function + "'");
        at != std::string::npos && message.isAboutFrame())
      message.line.replace(at + 1, message.function.size(), readableName(message.function));
  }
  if (messages.empty())
    return Error::success();
  Expected<std::unique_ptr<Scratch>> scratch = Scratch::create();
  if (!scratch)
    return scratch.takeError();
  std::string original = module;
  hidden.inText.restore(original);
  putInOrder(messages, original, jobs.llvmVersion);
  Error error = addBackEndMessages(printed, std::move(messages), original, job, context, **scratch);
  if (modelOf(job) != Model::OpenMp)
    return error;
  return handleErrors(std::move(error),
                      [&](const Declined &) { return takeMessagesOfJob(context, **scratch); });
}

Error DeviceJob::finish(StepContext &context) {
  if (Error error = addMessages(context))
    return error;
  context.step.result.err = printed;
  std::string &code = compilation.result.object;
  if (rest.endsInBitcode || endsInPtx())
    hidden.inText.restore(code);
  if (endsInPtx()) {
    literals.restore(code);
    return writeFile(job.output(), code);
  }
  if (Error error =
          rest.endsInBitcode
              ? finishBitcode(compilation.options.toolchain, code, sourceOf(job)).moveInto(code)
              : restoreObject(code, hidden))
    return error;
  return writeFile(job.output(), code);
}

} // namespace

void compileInBuckets(StepGraph &graph, const SourceJobs &jobs) {
  for (Step &step : graph) {
    if (!step.job.isForDevice())
      continue;
    Job job = std::exchange(step.job, {});
    CompileOptions options = CompileOptions::from(jobs.surroundings.settings, sourceBucketSize);
    options.codegen = {.cpu = processorOf(job), .optimizerLevel = optimizationLevelOf(job)};
    options.toolchain = jobs.toolchain;
    options.toolchain.job = afterFrontEnd(job);
    step.name.clear();
    step.architecture = architectureOf(job);
    step.action = [own = std::make_shared<DeviceJob>(job, options, jobs)](StepContext &) {
      return own->plan();
    };
  }
  assembleInParallel(graph);
}

} // namespace kerf
