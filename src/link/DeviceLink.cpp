// Replaces lld's code generation, and nothing else:
//
//   lld ARGUMENTS --lto-emit-llvm --trace     resolves and optimizes; says which inputs it took
//   buildAMDGPU                               the optimized module becomes one object
//   lld ARGUMENTS, with that for the bitcode  links, and reports undefined symbols
//
// To optimize by parts, the first run is given no passes, and only resolves and internalizes.

#include "link/DeviceLink.h"

#include "compile/GroupBuild.h"
#include "link/InputCheck.h"
#include "link/Visibility.h"
#include "process/Process.h"
#include "support/Descriptors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

using ArgumentKind = LinkCommand::Argument::Kind;

/// Both runs of lld write to this name in the scratch folder, and name their side files after it.
constexpr StringLiteral outputName = "linked", resolutionSuffix = ".resolution.txt";

/// A hash of the arguments, and of the bytes that the survey read.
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
  Key key("link");
  key.add(buildIdentity()).addTool(options.lld.front()).addEnvironment({"LLD_"});
  key.add(utostr(to_underlying(options.compile.optimization))).add(inputsDigest);
  return key;
}

/// Both runs of lld begin with the same warnings about the command line.
StringRef dropRepeatedLines(StringRef messages, StringRef earlier) {
  while (!messages.empty()) {
    auto [line, rest] = messages.split('\n');
    if (rest.starts_with(">>>") || !is_contained(split(earlier, '\n'), line))
      break;
    messages = rest;
  }
  return messages;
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
  Expected<ProcessResult> runLld(std::vector<std::string> arguments, bool readsBitcode);
  std::string withUsersNames(std::string text) const;
  Error takeObject(StringRef name, StringRef bytes);
  Error takeTracedInputs(StringRef trace);
  Error chooseOptimizer();
  Error optimize();
  Error compile();
  Error checkLateReferences(StringRef object) const;
  Error checkFailure(StringRef messages) const;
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
  /// Each copy of an archive's member, and what lld would call the member.
  std::vector<std::pair<std::string, std::string>> copies;
  StringSet<> taken;
  LinkOutcome outcome;
};

Error DeviceLinker::checkLld() { return checkLldVersion(options.lld, options.vendor); }

std::string DeviceLinker::withUsersNames(std::string text) const {
  for (const auto &[copy, member] : copies)
    text = join(split(text, copy), member);
  return join(split(text, scratch.path(outputName)), command.output);
}

Expected<ProcessResult> DeviceLinker::runLld(std::vector<std::string> arguments,
                                             bool readsBitcode) {
  arguments.insert(arguments.end(), {"-o", scratch.path(outputName)});
  std::vector<std::string> words = options.lld;
  if (Error error = appendArguments(words, arguments, scratch))
    return error;
  Expected<ProcessResult> run =
      readsBitcode ? runOnCheckedInputs(words, inputs, compileOptions, cache) : runProgram(words);
  if (!run)
    return run;
  outcome.status = run->status;
  outcome.result.err += dropRepeatedLines(withUsersNames(run->err), outcome.result.err);
  outcome.result.dependencies = run->libraries;
  return run;
}

Error DeviceLinker::takeObject(StringRef name, StringRef bytes) {
  if (!name.ends_with(")")) {
    objects.push_back(name.str());
    return Error::success();
  }
  Expected<std::string> copy = scratch.write("member" + Twine(objects.size()) + ".o", bytes);
  if (!copy)
    return copy.takeError();
  objects.push_back(*copy);
  copies.emplace_back(*copy, name);
  return Error::success();
}

Error DeviceLinker::takeTracedInputs(StringRef trace) {
  StringSet<> kept;
  for (const LinkInputs::Source &source : inputs.sources)
    if (source.isKept)
      for (const LinkInputs::File &file : source.files)
        kept.insert(file.path);

  SmallVector<StringRef> names;
  SplitString(trace, names, "\n");
  taken.insert_range(names);
  for (const auto &member : inputs.members)
    if (member.second.isNamed && !taken.contains(member.first()))
      return make_error<NotServed>("lld's trace does not show that it read " + member.first());
  for (StringRef name : names) {
    auto member = inputs.members.find(name);
    // An input that no argument names is in no cache key.
    if (member == inputs.members.end())
      return make_error<NotServed>("lld read " + name + ", which no argument names");
    const auto &[kind, contents, isNamed] = member->second;
    if (contents.size() > 1 && std::cmp_less(count(names, name), contents.size()))
      return make_error<NotServed>("lld took only some of the members called " + name);
    if (kind == LinkInputs::Kind::Bitcode) {
      for (StringRef bitcode : contents)
        narrowVisibilities(bitcode, compileOptions.visibilities);
    } else if (kind == LinkInputs::Kind::Object) {
      if (Error error = takeObject(name, contents.front()))
        return error;
    } else if (!kept.contains(name)) {
      // How it is named decides what the output calls it.
      return make_error<NotServed>("a script names the shared object " + name);
    }
  }
  for (StringRef name : names)
    if (const LinkInputs::Member &member = inputs.members.at(name);
        member.kind == LinkInputs::Kind::Object)
      if (Error error =
              checkVisibilities({member.contents.front(), name}, compileOptions.visibilities))
        return error;
  return Error::success();
}

/// Leaves it to lld, unless it is to be done by parts.
Error DeviceLinker::chooseOptimizer() {
  bool byParts =
      options.compile.optimization == Optimization::Groups && command.codegen.optimizerLevel > 0;
  if (byParts && !command.optionForOptimizer.empty()) {
    outcome.result.err += "kerf: note: optimizing the whole module, as '" +
                          command.optionForOptimizer + "' needs lld's own optimizer\n";
    byParts = false;
  }
  compileOptions.optimization = byParts ? Optimization::Groups : Optimization::None;
  compileOptions.isInternalized = true;
  return Error::success();
}

Error DeviceLinker::optimize() {
  std::vector<std::string> arguments;
  for (const LinkCommand::Argument &argument : command.arguments)
    append_range(arguments, argument.words);
  // kerf verifies the inputs and the result, on other cores.
  arguments.insert(arguments.end(),
                   {"--lto-partitions=1", "--lto-emit-llvm", "--trace", "--disable-verify"});
  bool onlyResolves = compileOptions.optimization == Optimization::Groups;
  if (onlyResolves)
    arguments.emplace_back("--lto-newpm-passes=no-op-module");
  Expected<ProcessResult> run = runLld(std::move(arguments), /*readsBitcode=*/true);
  if (!run)
    return run.takeError();
  // Other errors may come from kerf's way of running lld, such as from a full temporary folder.
  if (run->status != 0 && !StringRef(run->err).contains("error: duplicate symbol: "))
    return make_error<NotServed>(inputs.nameOfModule(command) +
                                 ": lld fails to optimize it for kerf");
  if (run->status != 0)
    return Error::success();
  timeline.endPhase(onlyResolves ? "resolve" : "optimize");
  if (!sys::fs::exists(scratch.path(outputName)))
    return make_error<NotServed>("it needs none of its bitcode");
  return takeTracedInputs(run->out);
}

Error DeviceLinker::compile() {
  Expected<std::string> bitcode = readFile(scratch.path(outputName));
  if (!bitcode)
    return bitcode.takeError();
  // The second run of lld writes over both of these.
  if (command.savesTemps) {
    outcome.sideFiles.emplace_back(command.output + ".0.5.precodegen.bc", *bitcode);
    Expected<std::string> resolutions = readFile(scratch.path(outputName + resolutionSuffix));
    if (!resolutions)
      return resolutions.takeError();
    outcome.sideFiles.emplace_back(command.output + resolutionSuffix.str(),
                                   std::move(*resolutions));
  }
  compileOptions.codegen = command.codegen;
  // After an error lld does the link, and says it in its own words.
  compileOptions.quotesErrors = false;
  compileOptions.warn = [&](std::string_view warning) {
    outcome.result.err +=
        (sys::path::filename(options.lld.front()) + ": warning: " + warning + "\n").str();
  };
  Expected<std::string> object =
      buildAMDGPU({*bitcode, inputs.nameOfModule(command)}, compileOptions, cache, timeline);
  if (!object)
    return object.takeError();
  outcome.result.err.insert(0, timeline.note());
  if (Error error = checkLateReferences(*object))
    return error;
  // First, so that its weak symbols win as they did when lld resolved them. This is lld's name for
  // it.
  objects.emplace(objects.begin());
  return scratch.write(outputName + ".lto.o", *object).moveInto(objects.front());
}

/// Assembly can refer to a symbol that the IR does not. lld would go back to the archives for it.
Error DeviceLinker::checkLateReferences(StringRef object) const {
  auto file = cantFail(object::ELF64LEObjectFile::create({object, ""}));
  for (object::ELFSymbolRef symbol : file.symbols()) {
    if (symbol.getBinding() != ELF::STB_GLOBAL ||
        !(cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined))
      continue;
    StringRef name = cantFail(symbol.getName());
    for (const auto &member : inputs.members)
      if (!taken.contains(member.first()) &&
          any_of(member.second.contents, [&](StringRef bytes) { return bytes.contains(name); }))
        return make_error<NotServed>("its code needs '" + name + "', which " + member.first() +
                                     " may define");
  }
  return Error::success();
}

/// Only for a plain undefined symbol is it sure that lld alone would fail, and in the same words.
Error DeviceLinker::checkFailure(StringRef messages) const {
  // lld's own object has a section for each function, so it may have dropped the user.
  auto collects = [](const LinkCommand::Argument &argument) {
    return argument.words.front().ends_with("-gc-sections");
  };
  if (messages.contains("error: undefined ") && none_of(command.arguments, collects) &&
      none_of(copies, [&](const auto &copy) { return messages.contains(copy.first); }))
    return Error::success();
  return make_error<NotServed>("it fails with kerf's object in place of the bitcode");
}

Error DeviceLinker::link() {
  std::vector<std::string> arguments = objects;
  for (auto [argument, source] : zip_equal(command.arguments, inputs.sources))
    if (source.isKept)
      append_range(arguments, argument.words);
  // The first run has checked the version scripts, before the optimizer removed any symbol.
  arguments.emplace_back("--undefined-version");
  Expected<ProcessResult> run = runLld(std::move(arguments), /*readsBitcode=*/false);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return checkFailure(run->err);
  outcome.result.out = withUsersNames(std::move(run->out));
  timeline.endPhase("link");
  if (Error error = readFile(scratch.path(outputName)).moveInto(outcome.result.output))
    return error;
  // As when a version script names versions and there is no -soname.
  if (StringRef(outcome.result.output).contains(scratch.folder()))
    return make_error<NotServed>("its output records its own name");
  return Error::success();
}

Error DeviceLinker::collectSideFiles() {
  std::error_code code;
  for (sys::fs::directory_iterator entry(scratch.folder(), code), end; entry != end && !code;
       entry.increment(code)) {
    StringRef suffix = sys::path::filename(entry->path());
    if (!suffix.consume_front(outputName) || suffix.empty() || suffix == resolutionSuffix ||
        (suffix == ".lto.o" && !command.savesTemps))
      continue;
    Expected<std::string> contents = readFile(entry->path());
    if (!contents)
      return contents.takeError();
    outcome.sideFiles.emplace_back(command.output + suffix.str(), std::move(*contents));
  }
  if (command.mapFile != "-" && canBeReadTwice(command.mapFile))
    if (std::optional<std::string> map = expectedToOptional(readFile(command.mapFile)))
      outcome.sideFiles.emplace_back(command.mapFile, withUsersNames(std::move(*map)));
  return Error::success();
}

Expected<LinkOutcome> DeviceLinker::run() {
  for (auto step :
       {&DeviceLinker::checkLld, &DeviceLinker::chooseOptimizer, &DeviceLinker::optimize,
        &DeviceLinker::compile, &DeviceLinker::link, &DeviceLinker::collectSideFiles}) {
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

  std::string digest = digestOf(command, inputs);
  Key key = keyOf(digest, options);
  bool canReplay = !command.hasSideOutputs;
  if (canReplay) {
    if (std::optional<ToolResult> cached = loadResult(cache, key)) {
      timeline.hit = true;
      return LinkOutcome{.result = std::move(*cached)};
    }
  }

  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  Expected<LinkOutcome> outcome =
      DeviceLinker(command, inputs, options, *scratch, cache, timeline).run();
  if (!outcome || outcome->status != 0)
    return outcome;

  // lld opened the files later than the survey did. A second survey shows that it found the same
  // bytes, and the files' identities show that they were not changed and changed back.
  if (digestOf(command, LinkInputs::survey(command)) != digest)
    return make_error<NotServed>("an input changed during the link");
  if (canReplay && inputs.areUntouched())
    storeResult(cache, key, outcome->result);
  return outcome;
}

} // namespace kerf
