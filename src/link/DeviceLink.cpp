// A device link is served from the cache if it can be, and otherwise goes through the pipeline.

#include "link/DeviceLink.h"

#include "link/LldLinker.h"
#include "target/amdgpu/CodeObjects.h"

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
  Key key = compile.toolchain ? compile.toolchain->key() : Key("native");
  key.add("link").add(buildIdentity()).addTool(options.lld.front()).addEnvironment({"LLD_"});
  key.add(utostr(to_underlying(compile.optimization))).add(utostr(compile.bucketSize));
  return key.add(inputsDigest);
}

Error selectEngine(const LinkCommand &command, const LinkInputs &inputs, DeviceLinkOptions &options,
                   Services &services) {
  EngineQuestion question{.lld = options.lld,
                          .codegen = command.codegen,
                          .optimizerOptions = command.optimizerOptions,
                          .foreignInput = inputs.foreignBitcode,
                          .forced = options.engine};
  question.codegen.triple = inputs.triple;
  Expected<EngineChoice> choice = chooseEngine(question, services);
  if (!choice)
    return choice.takeError();
  services.timeline.engine = nameOf(choice->engine());
  if (choice->toolchain) {
    services.timeline.choices.push_back("using the portable engine, because " + choice->reason);
    services.timeline.endPhase("probe");
  }
  // Its files would be those of the run that only resolves.
  if (choice->toolchain && command.savesTemps)
    return make_error<NotServed>("the portable engine cannot write the files of --save-temps");
  options.compile.toolchain = std::move(choice->toolchain);
  return Error::success();
}

/// Decides how much of the program is optimized at once. Returns a note if that is against the
/// user's wish.
std::string selectOptimization(const LinkCommand &command, DeviceLinkOptions &options,
                               Timeline &timeline) {
  CompileOptions &compile = options.compile;
  // For the native engine, the whole module is optimized by the run of lld that resolves it.
  Optimization whole = compile.toolchain ? Optimization::Whole : Optimization::None;
  bool byGroups = options.optimization.value_or(Optimization::Groups) == Optimization::Groups &&
                  command.codegen.optimizerLevel > 0;
  compile.optimization =
      byGroups && command.optionForOptimizer.empty() ? Optimization::Groups : whole;
  if (!byGroups || command.optionForOptimizer.empty())
    return "";
  std::string reason = "optimizing the whole module, as '" + command.optionForOptimizer +
                       "' needs lld's own optimizer";
  if (options.optimization || compile.toolchain)
    return "kerf: note: " + reason + "\n";
  timeline.choices.push_back(reason);
  return "";
}

Expected<LinkOutcome> linkAnew(const LinkCommand &command, const LinkInputs &inputs,
                               const DeviceLinkOptions &options, Services &services) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  CompileOptions compile = options.compile;
  compile.codegen = command.codegen;

  LldLinker linker(command, inputs, options, *scratch, services);
  if (Error error = handleErrors(
          runPipeline(linker, *createAMDGPUBackEnd({options.lld.front()}), compile, services),
          [](const LldFailed &) {}))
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

  if (Error error = selectEngine(command, inputs, options, services))
    return error;
  std::string note = selectOptimization(command, options, services.timeline);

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
      isWorthStoring(outcome->result.output.size(), services.timeline.instructions()))
    storeResult(services.cache, key, outcome->result);
  return outcome;
}

} // namespace kerf
