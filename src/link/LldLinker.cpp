// kerf replaces lld's optimizer and code generation, and nothing else. So lld runs twice:
//
// 1. With no passes, it resolves and internalizes, writes the module, and says which inputs it
// took.
// 2. With an object in place of the bitcode, it links.

#include "link/LldLinker.h"

#include "link/MostlyData.h"
#include "link/Visibility.h"
#include "support/Descriptors.h"
#include "target/Remarks.h"
#include "toolchain/PieceCompiler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

/// Both runs of lld write to this name in the scratch folder, and name their side files after it.
constexpr StringLiteral outputName = "linked";

/// Both runs of lld begin with the same warnings about the command line.
static StringRef dropRepeatedLines(StringRef messages, StringRef earlier) {
  while (!messages.empty()) {
    auto [line, rest] = messages.split('\n');
    if (rest.starts_with(">>>") || !is_contained(split(earlier, '\n'), line))
      break;
    messages = rest;
  }
  return messages;
}

std::string LldLinker::withUsersNames(std::string text) const {
  for (const auto &[copy, member] : copies)
    text = join(split(text, copy), member);
  return join(split(text, scratch.path(outputName)), command.output);
}

std::vector<std::string> LldLinker::usersArguments() const {
  std::vector<std::string> arguments;
  for (const LinkCommand::Argument &argument : command.arguments)
    append_range(arguments, argument.words);
  return arguments;
}

Expected<ProcessResult> LldLinker::runLld(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"-o", scratch.path(outputName)});
  std::vector<std::string> words = options.lld;
  if (Error error = appendArguments(words, arguments, scratch))
    return error;
  Expected<ProcessResult> run = runProgram(words);
  if (!run)
    return run;
  outcome.status = run->status;
  outcome.result.err += dropRepeatedLines(withUsersNames(run->err), outcome.result.err);
  outcome.result.dependencies = run->libraries;
  return run;
}

Error LldLinker::takeObject(StringRef name, StringRef bytes) {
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

Error LldLinker::takeTracedInputs(StringRef trace, Visibilities &visibilities) {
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
    if (std::string obstacle = member->second.obstacle(name); !obstacle.empty())
      return make_error<NotServed>(obstacle);
    if (kind == LinkInputs::Kind::Bitcode) {
      for (StringRef bitcode : contents)
        if (Error error = narrowVisibilities({bitcode, name}, visibilities))
          return error;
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
      if (Error error = checkVisibilities({member.contents.front(), name}, visibilities))
        return error;
  return Error::success();
}

Error LldLinker::resolveInputs() {
  if (Error error = refuseMostlyData(inputs, services.journal))
    return error;
  std::vector<std::string> arguments = usersArguments();
  // lld verifies each piece later. Before LLVM 19 it knows `emit-llvm` only in this spelling.
  arguments.insert(arguments.end(),
                   {"--lto-partitions=1", "--trace", "--disable-verify", "--plugin-opt=emit-llvm",
                    "--lto-newpm-passes=" + noPasses.str()});
  bool dumpsText = options.compile.toolchain.dumpsText;
  if (dumpsText)
    append_range(arguments, optionsToDump(scratch));
  moduleName = inputs.nameOfModule(command);
  Expected<ProcessResult> run = runLld(std::move(arguments));
  if (!run)
    return run.takeError();
  // Other errors may come from kerf's way of running lld, such as from a full temporary folder.
  if (run->status != 0 && !StringRef(run->err).contains("error: duplicate symbol: "))
    return make_error<NotServed>(moduleName + ": lld fails to resolve it for kerf");
  if (run->status != 0)
    return make_error<LldFailed>();
  services.timeline.endPhase("resolve");
  if (!sys::fs::exists(scratch.path(outputName)))
    return make_error<NotServed>("it needs none of its bitcode");

  if (Error error = takeTracedInputs(run->out, resolved.visibilities))
    return error;
  if (Error error = scratch.read(outputName).moveInto(module))
    return error;
  resolved.contents = {module, moduleName};
  resolved.isInternalized = true;
  // lld runs no pass on a module with nothing in it. Its text is then empty, and clang prints it.
  return dumpsText ? readDump(scratch).moveInto(resolved.text) : Error::success();
}

Error LldLinker::examine(const Index &index) { return refuseMostlyData(index); }

void LldLinker::warn(StringRef warning) {
  if (warning.consume_front(remarkPrefix)) {
    outcome.result.out += (warning + "\n").str();
    return;
  }
  // Every piece says this anew.
  if (warning.ends_with(unknownFeatureWarning)) {
    if (!StringRef(outcome.result.err).contains(warning))
      outcome.result.err += (warning + "\n").str();
    return;
  }
  outcome.result.err +=
      (sys::path::filename(options.lld.front()) + ": warning: " + warning + "\n").str();
}

/// Assembly can refer to a symbol that the IR does not. lld would go back to the archives for it.
Error LldLinker::checkLateReferences(StringRef object) const {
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

/// A symbol may be undefined only because of how kerf has cut the program, as when its user is code
/// that the whole module's optimizer drops. So the error stands only once lld alone has given it.
Error LldLinker::confirmFailure(StringRef messages) {
  constexpr StringLiteral undefined = "error: undefined ";
  if (!messages.contains(undefined))
    return make_error<NotServed>("it fails with kerf's object in place of the bitcode");
  outcome = {};
  Expected<ProcessResult> alone = runLld(usersArguments());
  if (!alone)
    return alone.takeError();
  if (alone->status != 0 && StringRef(alone->err).contains(undefined))
    return make_error<LldFailed>();
  return make_error<NotServed>("only its optimizer can tell whether this stands: " +
                               messages.substr(messages.find(undefined)).split('\n').first);
}

Error LldLinker::collectSideFiles() {
  std::error_code code;
  for (sys::fs::directory_iterator entry(scratch.folder(), code), end; entry != end && !code;
       entry.increment(code)) {
    StringRef suffix = sys::path::filename(entry->path());
    if (!suffix.consume_front(outputName) || suffix.empty() || suffix == ".lto.o")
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

Error LldLinker::link(std::vector<std::string> compiled) {
  if (Error error = checkLateReferences(compiled.front()))
    return error;
  // kerf's object comes first, so that its weak symbols win as they did when lld resolved them. It
  // has the name that lld gives its own.
  std::vector<std::string> arguments(1);
  if (Error error = scratch.write(outputName + ".lto.o", compiled.front()).moveInto(arguments[0]))
    return error;
  compiled.clear();
  append_range(arguments, objects);
  for (auto [argument, source] : zip_equal(command.arguments, inputs.sources))
    if (source.isKept)
      append_range(arguments, argument.words);
  // The first run has checked the version scripts, before the optimizer removed any symbol.
  arguments.emplace_back("--undefined-version");
  Expected<ProcessResult> run = runLld(std::move(arguments));
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return confirmFailure(run->err);
  outcome.result.out += withUsersNames(std::move(run->out));
  if (Error error = scratch.read(outputName).moveInto(outcome.result.output))
    return error;
  // The output records its name when a version script names versions and there is no -soname.
  if (StringRef(outcome.result.output).contains(scratch.folder()))
    return make_error<NotServed>("its output records its own name");
  return collectSideFiles();
}

} // namespace kerf
