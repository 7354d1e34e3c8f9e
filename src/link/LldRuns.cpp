// kerf replaces lld's optimizer and code generation, and nothing else. So lld runs twice:
//
// 1. With no passes, it resolves and internalizes, writes the module, and says which inputs it
// took.
// 2. With an object in place of the bitcode, it links.

#include "link/LldRuns.h"

#include "link/LinkToolchain.h"
#include "link/Visibility.h"
#include "support/Descriptors.h"
#include "support/Words.h"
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

std::string LldRuns::withUsersNames(std::string printed) const {
  for (const auto &[copy, member] : copies)
    printed = replaced(printed, copy, member);
  return replaced(printed, scratch.path(outputName), command.output);
}

std::vector<std::string> LldRuns::usersArguments() const {
  std::vector<std::string> arguments;
  for (const LinkCommand::Argument &argument : command.arguments)
    append_range(arguments, argument.words);
  return arguments;
}

Expected<ProcessResult> LldRuns::runLld(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"-o", scratch.path(outputName)});
  std::vector<std::string> words = lld;
  if (Error error = appendArguments(words, arguments, scratch))
    return error;
  Expected<ProcessResult> run = runProgram(words, {.listsLibraries = true});
  if (!run)
    return run;
  result.status = run->status;
  result.err += dropRepeatedLines(withUsersNames(run->err), result.err);
  result.dependencies = run->libraries;
  return run;
}

Error LldRuns::takeObject(StringRef name, StringRef bytes) {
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

Error LldRuns::takeTracedInputs(StringRef trace, Visibilities &visibilities) {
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
      return decline(Counter::LinkInput,
                     "lld's trace does not show that it read " + member.first());
  for (StringRef name : names) {
    auto member = inputs.members.find(name);
    // An input that no argument names is in no cache key.
    if (member == inputs.members.end())
      return decline(Counter::LinkInput, "lld read " + name + ", which no argument names");
    const auto &[kind, contents, isNamed] = member->second;
    if (contents.size() > 1 && std::cmp_less(count(names, name), contents.size()))
      return decline(Counter::LinkInput, "lld took only some of the members called " + name);
    if (std::string obstacle = member->second.obstacle(name); !obstacle.empty())
      return decline(Counter::LinkInput, obstacle);
    if (kind == LinkInputs::Kind::Bitcode) {
      for (StringRef bitcode : contents)
        if (Error error = narrowVisibilities({bitcode, name}, visibilities))
          return error;
    } else if (kind == LinkInputs::Kind::Object) {
      if (Error error = takeObject(name, contents.front()))
        return error;
    } else if (!kept.contains(name)) {
      // How it is named decides what the output calls it.
      return decline(Counter::LinkInput, "a script names the shared object " + name);
    }
  }
  for (StringRef name : names)
    if (const LinkInputs::Member &member = inputs.members.at(name);
        member.kind == LinkInputs::Kind::Object)
      if (Error error = checkVisibilities({member.contents.front(), name}, visibilities))
        return error;
  return Error::success();
}

Error LldRuns::resolve(bool dumpsText, Visibilities &visibilities) {
  std::vector<std::string> arguments = usersArguments();
  // lld verifies each piece later. Before LLVM 19 it knows `emit-llvm` only in this spelling.
  arguments.insert(arguments.end(),
                   {"--lto-partitions=1", "--trace", "--disable-verify", "--plugin-opt=emit-llvm",
                    "--lto-newpm-passes=" + noPasses.str()});
  if (dumpsText)
    append_range(arguments, optionsToDump(scratch));
  Expected<ProcessResult> run = runLld(std::move(arguments));
  if (!run)
    return run.takeError();
  // Other errors may come from kerf's way of running lld, such as from a full temporary folder.
  if (run->status != 0 && !StringRef(run->err).contains("error: duplicate symbol: "))
    return decline(Counter::LinkInput,
                   inputs.nameOfModule(command) + ": lld fails to resolve it for kerf");
  if (run->status != 0)
    return Error::success();
  if (!sys::fs::exists(scratch.path(outputName)))
    return decline(Counter::LinkInput, "it needs none of its bitcode");

  if (Error error = takeTracedInputs(run->out, visibilities))
    return error;
  if (Error error = scratch.read(outputName).moveInto(module))
    return error;
  // lld runs no pass on a module with nothing in it. Its text is then empty, and clang prints it.
  return dumpsText ? readDump(scratch).moveInto(text) : Error::success();
}

void LldRuns::warn(StringRef warning) {
  if (warning.consume_front(remarkPrefix)) {
    result.out += (warning + "\n").str();
    return;
  }
  // Every piece says this anew.
  if (warning.ends_with(unknownFeatureWarning)) {
    if (!StringRef(result.err).contains(warning))
      result.err += (warning + "\n").str();
    return;
  }
  result.err += (sys::path::filename(lld.front()) + ": warning: " + warning + "\n").str();
}

/// Assembly can refer to a symbol that the IR does not. lld would go back to the archives for it.
Error LldRuns::checkLateReferences(StringRef object) const {
  auto file = cantFail(object::ELF64LEObjectFile::create({object, ""}));
  for (object::ELFSymbolRef symbol : file.symbols()) {
    if (symbol.getBinding() != ELF::STB_GLOBAL ||
        !(cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined))
      continue;
    StringRef name = cantFail(symbol.getName());
    for (const auto &member : inputs.members)
      if (!taken.contains(member.first()) &&
          any_of(member.second.contents, [&](StringRef bytes) { return bytes.contains(name); }))
        return decline(Counter::LinkInput,
                       "its code needs '" + name + "', which " + member.first() + " may define");
  }
  return Error::success();
}

/// A symbol may be undefined only because of how kerf has cut the program, as when its user is code
/// that the whole module's optimizer drops. So the error stands only once lld alone has given it.
Error LldRuns::confirmFailure(StringRef messages) {
  constexpr StringLiteral undefined = "error: undefined ";
  if (!messages.contains(undefined))
    return decline(Counter::LinkInput, "it fails with kerf's object in place of the bitcode");
  result = {};
  Expected<ProcessResult> alone = runLld(usersArguments());
  if (!alone)
    return alone.takeError();
  if (alone->status != 0 && StringRef(alone->err).contains(undefined))
    return Error::success();
  return decline(Counter::LinkInput,
                 "only its optimizer can tell whether this stands: " +
                     messages.substr(messages.find(undefined)).split('\n').first);
}

Error LldRuns::collectSideFiles() {
  for (const std::string &path : listFolder(scratch.folder())) {
    StringRef suffix = sys::path::filename(path);
    if (!suffix.consume_front(outputName) || suffix.empty() || suffix == ".lto.o")
      continue;
    Expected<std::string> contents = readFile(path);
    if (!contents)
      return contents.takeError();
    sideFiles.emplace_back(command.output + suffix.str(), std::move(*contents));
  }
  if (command.mapFile != "-" && canBeReadTwice(command.mapFile))
    if (std::optional<std::string> map = expectedToOptional(readFile(command.mapFile)))
      sideFiles.emplace_back(command.mapFile, withUsersNames(std::move(*map)));
  return Error::success();
}

Error LldRuns::link(std::string object) {
  if (Error error = checkLateReferences(object))
    return error;
  // kerf's object comes first, so that its weak symbols win as they did when lld resolved them. It
  // has the name that lld gives its own.
  std::vector<std::string> arguments(1);
  if (Error error = scratch.write(outputName + ".lto.o", object).moveInto(arguments[0]))
    return error;
  std::string().swap(object);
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
  result.out += withUsersNames(std::move(run->out));
  if (Error error = scratch.read(outputName).moveInto(result.values.emplace_back()))
    return error;
  // The output records its name when a version script names versions and there is no -soname.
  if (StringRef(result.values.front()).contains(scratch.folder()))
    return decline(Counter::LinkInput, "its output records its own name");
  return collectSideFiles();
}

} // namespace kerf
