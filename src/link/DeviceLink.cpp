// Replaces lld's code generation, and nothing else:
//
//   lld ARGUMENTS --lto-emit-llvm --trace     resolves and optimizes; says which inputs it took
//   compileAMDGPU                             the optimized module becomes one object
//   lld ARGUMENTS, with that for the bitcode  links, and reports undefined symbols

#include "link/DeviceLink.h"

#include "compile/Compile.h"
#include "support/Process.h"
#include "support/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

using ArgumentKind = LinkCommand::Argument::Kind;

/// Both runs of lld write to this name in the scratch folder, and name their side files after it.
constexpr StringLiteral outputName = "linked";

Expected<Key> keyOf(const LinkCommand &command, const LinkInputs &inputs, StringRef lld) {
  Key key("link");
  key.add(buildIdentity()).addTool(lld).addEnvironment({"LLD_"});
  for (auto [argument, source] : zip_equal(command.arguments, inputs.sources)) {
    // Compilers give their inputs random names.
    bool isLocation =
        argument.kind == ArgumentKind::Input || argument.kind == ArgumentKind::SearchPath;
    if (argument.kind != ArgumentKind::Neutral && (!isLocation || inputs.namesMatter))
      key.addList(argument.words);
    for (const std::string &file : source.files)
      if (Error error = key.addFile(file))
        return make_error<NotServed>(toString(std::move(error)));
  }
  return key;
}

/// A symbol is as hidden as the input that hides it most. lld knows that, but its IR does not.
void narrowVisibilities(StringRef bitcode, StringMap<GlobalValue::VisibilityTypes> &visibilities) {
  LLVMContext context;
  // lld has just read it.
  std::unique_ptr<Module> module =
      cantFail(getLazyBitcodeModule({bitcode, ""}, context, /*ShouldLazyLoadMetadata=*/true));
  for (const GlobalValue &global : module->global_values())
    if (!global.hasDefaultVisibility())
      if (auto &known = visibilities[global.getName()]; known != GlobalValue::HiddenVisibility)
        known = global.getVisibility();
}

class DeviceLinker {
public:
  DeviceLinker(const LinkCommand &command, const LinkInputs &inputs,
               const DeviceLinkOptions &options, const Scratch &scratch, Cache &cache,
               Timeline &timeline)
      : command(command), inputs(inputs), options(options), scratch(scratch), cache(cache),
        timeline(timeline), compileOptions(options.compile) {}

  Expected<LinkOutcome> run();

private:
  Error checkLld();
  Expected<ProcessResult> runLld(std::vector<std::string> arguments);
  Error takeTracedInputs(StringRef trace);
  Error optimize();
  Error compile();
  Error link();
  Error collectSideFiles();

  const LinkCommand &command;
  const LinkInputs &inputs;
  const DeviceLinkOptions &options;
  const Scratch &scratch;
  Cache &cache;
  Timeline &timeline;

  CompileOptions compileOptions;
  /// What the second link gets in place of the arguments that it does not keep.
  std::vector<std::string> objects;
  LinkOutcome outcome;
};

/// Another build of LLVM may have another back end, even at the same version.
Error DeviceLinker::checkLld() {
  std::vector<std::string> words = options.lld;
  words.emplace_back("--version");
  Expected<ProcessResult> run = runProgram(words);
  if (!run)
    return run.takeError();
  StringRef theirs = StringRef(run->out).split('\n').first.split(" (").first;
  std::string ours = options.vendor + "LLD " LLVM_VERSION_STRING;
  if (theirs != ours)
    return make_error<NotServed>(options.lld.front() + " is '" + theirs +
                                 "', and kerf is built for '" + ours + "'");
  return Error::success();
}

Expected<ProcessResult> DeviceLinker::runLld(std::vector<std::string> arguments) {
  constexpr size_t longestCommandLine = 1 << 16;
  arguments.insert(arguments.end(), {"-o", scratch.path(outputName)});
  std::string listed;
  for (const std::string &argument : arguments) {
    for (char character : argument)
      (listed += '\\') += character;
    listed += '\n';
  }
  if (listed.size() > longestCommandLine) {
    Expected<std::string> path = scratch.write("arguments", listed);
    if (!path)
      return path.takeError();
    arguments = {"@" + *path};
  }

  arguments.insert(arguments.begin(), options.lld.begin(), options.lld.end());
  Expected<ProcessResult> run = runProgram(arguments);
  if (!run)
    return run;
  outcome.status = run->status;
  outcome.result.err += join(split(run->err, scratch.path(outputName)), command.output);
  outcome.result.dependencies = run->libraries;
  return run;
}

Error DeviceLinker::takeTracedInputs(StringRef trace) {
  StringSet<> kept;
  for (const LinkInputs::Source &source : inputs.sources)
    if (source.isKept)
      kept.insert_range(source.files);

  SmallVector<StringRef> names;
  SplitString(trace, names, "\n");
  for (StringRef name : names) {
    auto member = inputs.members.find(name);
    // So it is in no key either.
    if (member == inputs.members.end())
      return make_error<NotServed>("lld read " + name + ", which no argument names");
    if (member->second.kind == LinkInputs::Kind::Bitcode)
      narrowVisibilities(member->second.bytes, compileOptions.visibilities);
    else if (kept.contains(name))
      continue;
    else if (!name.ends_with(")"))
      objects.push_back(name.str());
    else if (Error error =
                 scratch.write("member" + Twine(objects.size()) + ".o", member->second.bytes)
                     .moveInto(objects.emplace_back()))
      return error;
  }
  return Error::success();
}

Error DeviceLinker::optimize() {
  std::vector<std::string> arguments;
  for (const LinkCommand::Argument &argument : command.arguments)
    append_range(arguments, argument.words);
  arguments.insert(arguments.end(), {"--lto-partitions=1", "--lto-emit-llvm", "--trace"});
  Expected<ProcessResult> run = runLld(std::move(arguments));
  if (!run || run->status != 0)
    return run.takeError();
  timeline.endPhase("optimize");
  if (!sys::fs::exists(scratch.path(outputName)))
    return make_error<NotServed>("it needs none of its bitcode");
  return takeTracedInputs(run->out);
}

Error DeviceLinker::compile() {
  Expected<std::string> bitcode = readFile(scratch.path(outputName));
  if (!bitcode)
    return bitcode.takeError();
  compileOptions.codegen = command.codegen;
  compileOptions.warn = [&](std::string_view warning) {
    ((outcome.result.err += "ld.lld: warning: ") += warning) += '\n';
  };
  Expected<std::string> object =
      compileAMDGPU({*bitcode, command.output}, compileOptions, cache, timeline);
  if (!object)
    return handleErrors(object.takeError(), [](const UnknownOptionError &error) {
      return make_error<NotServed>(error.problem);
    });
  // First, so that its weak symbols win as they did when lld resolved them. This is lld's name for
  // it.
  objects.emplace(objects.begin());
  return scratch.write(outputName + ".lto.o", *object).moveInto(objects.front());
}

Error DeviceLinker::link() {
  std::vector<std::string> arguments = objects;
  for (auto [argument, source] : zip_equal(command.arguments, inputs.sources))
    if (source.isKept)
      append_range(arguments, argument.words);
  Expected<ProcessResult> run = runLld(std::move(arguments));
  if (!run || run->status != 0)
    return run.takeError();
  outcome.result.out = std::move(run->out);
  timeline.endPhase("link");
  return readFile(scratch.path(outputName)).moveInto(outcome.result.output);
}

Error DeviceLinker::collectSideFiles() {
  std::error_code code;
  for (sys::fs::directory_iterator entry(scratch.folder(), code), end; entry != end && !code;
       entry.increment(code)) {
    StringRef suffix = sys::path::filename(entry->path());
    if (!suffix.consume_front(outputName) || suffix.empty() ||
        (suffix == ".lto.o" && !command.savesTemps))
      continue;
    if (Error error =
            readFile(entry->path()).moveInto(outcome.sideFiles.emplace_back(suffix, "").second))
      return error;
  }
  return Error::success();
}

Expected<LinkOutcome> DeviceLinker::run() {
  for (auto step : {&DeviceLinker::checkLld, &DeviceLinker::optimize, &DeviceLinker::compile,
                    &DeviceLinker::link, &DeviceLinker::collectSideFiles}) {
    if (Error error = (this->*step)())
      return error;
    if (outcome.status != 0)
      break;
  }
  return std::move(outcome);
}

} // namespace

Expected<LinkOutcome> linkDeviceCode(const LinkCommand &command, const LinkInputs &inputs,
                                     const DeviceLinkOptions &options, Cache &cache,
                                     Timeline &timeline) {
  for (const std::string &obstacle : {command.obstacle, inputs.obstacle})
    if (!obstacle.empty())
      return make_error<NotServed>(obstacle);
  if (!inputs.hasDeviceBitcode)
    return make_error<NotServed>("it has no bitcode to compile");

  Expected<Key> key = keyOf(command, inputs, options.lld.front());
  if (!key)
    return key.takeError();
  if (!command.hasSideOutputs) {
    if (std::optional<ToolResult> cached = loadResult(cache, *key)) {
      timeline.hit = true;
      return LinkOutcome{.result = std::move(*cached)};
    }
  }

  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  Expected<LinkOutcome> outcome =
      DeviceLinker(command, inputs, options, *scratch, cache, timeline).run();
  if (outcome && outcome->status == 0 && !command.hasSideOutputs)
    storeResult(cache, *key, outcome->result);
  return outcome;
}

} // namespace kerf
