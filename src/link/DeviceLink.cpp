// A device link is served from the cache if it can be, and otherwise goes through the pipeline.

#include "link/DeviceLink.h"

#include "link/LinkToolchain.h"
#include "link/LldLinker.h"
#include "support/Threads.h"
#include "target/amdgpu/CodeObjects.h"
#include "toolchain/Probe.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

using ArgumentKind = LinkCommand::Argument::Kind;

/// Returns a hash of the arguments, and of the bytes that the survey read.
std::string digestOf(const LinkCommand &command, const LinkInputs &inputs) {
  Key key("inputs");
  for (auto [argument, source] : zip_equal(command.arguments, inputs.sources)) {
    // Compilers give their inputs random names.
    bool isLocation =
        argument.kind == ArgumentKind::Input || argument.kind == ArgumentKind::SearchPath;
    if (argument.kind != ArgumentKind::Neutral && (!isLocation || inputs.namesMatter))
      key.addList(argument.words);
    for (const LinkInputs::File &file : source.files)
      key.add(file.contents);
  }
  return key.digest();
}

Key keyOf(StringRef inputsDigest, const DeviceLinkOptions &options) {
  const CompileOptions &compile = options.compile;
  Key key = compile.toolchain.key();
  key.add("link").add(buildIdentity());
  key.add(utostr(to_underlying(compile.optimization))).add(utostr(compile.bucketSize));
  return key.add(inputsDigest);
}

/// Decides how much of the program is optimized at once. Returns a note if that is against the
/// user's wish.
std::string selectOptimization(const LinkCommand &command, Optimization &optimization) {
  if (command.codegen.optimizerLevel == 0)
    optimization = Optimization::Whole;
  if (optimization == Optimization::Whole || command.optionForOptimizer.empty())
    return "";
  optimization = Optimization::Whole;
  return "kerf: note: optimizing the whole module, as '" + command.optionForOptimizer +
         "' needs lld's own optimizer\n";
}

Expected<LinkOutcome> linkAnew(const LinkCommand &command, const LinkInputs &inputs,
                               DeviceLinkOptions &options, Services &services) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  CompileOptions &compile = options.compile;
  compile.codegen = command.codegen;
  compile.codegen.triple = inputs.triple;

  // The first link with a toolchain waits about as long for its probe as for the inputs.
  LldLinker linker(command, inputs, options, *scratch, services);
  Error failure = runThreads(2, [&](unsigned thread) {
    return thread == 0 ? linker.resolveInputs()
                       : probeToolchain(compile.toolchain, compile.codegen, services.cache);
  });
  if (!failure)
    failure = runPipeline(linker, *createAMDGPUBackEnd(), compile, services);
  if (Error error = handleErrors(std::move(failure), [](const LldFailed &) {}))
    return error;
  linker.outcome.result.err.insert(0, services.timeline.note());
  return std::move(linker.outcome);
}

} // namespace

Expected<LinkOutcome> linkDeviceCode(const LinkCommand &command, const LinkInputs &inputs,
                                     DeviceLinkOptions options, Services &services) {
  for (const std::string &obstacle : {command.obstacle, inputs.obstacle})
    if (!obstacle.empty())
      return make_error<NotServed>(obstacle);
  if (!inputs.hasDeviceBitcode)
    return make_error<NotServed>("it has no bitcode to compile");
  if (inputs.triple.empty())
    return make_error<NotServed>(
        "its bitcode is damaged, or for a target that kerf does not know: " +
        inputs.nameOfModule(command));

  if (Error error =
          findLinkToolchain({.lld = options.lld, .optimizerOptions = command.optimizerOptions},
                            services.cache)
              .moveInto(options.compile.toolchain))
    return error;
  services.timeline.endPhase("probe");
  std::string note = selectOptimization(command, options.compile.optimization);

  std::string digest = digestOf(command, inputs);
  Key key = keyOf(digest, options).add(note);
  bool canReplay = !command.hasSideOutputs;
  if (canReplay) {
    if (std::optional<ToolResult> cached = loadResult(services.cache, key)) {
      services.timeline.hit = true;
      return LinkOutcome{.result = std::move(*cached)};
    }
  }

  Expected<LinkOutcome> outcome = linkAnew(command, inputs, options, services);
  if (!outcome)
    return outcome;
  outcome->result.err.insert(0, note);
  if (outcome->status != 0)
    return outcome;

  // lld opened the files later than the survey did. A second survey shows that it found the same
  // bytes, and the files' identities show that they were not changed and changed back.
  if (digestOf(command, LinkInputs::survey(command)) != digest)
    return make_error<NotServed>("an input changed during the link");
  if (canReplay && inputs.areUntouched() &&
      options.compile.toolchain.obstacleToStandIns != failedTrial &&
      isWorthStoring(outcome->result.output.size(), services.timeline.instructions()))
    storeResult(services.cache, key, outcome->result);
  return outcome;
}

} // namespace kerf
