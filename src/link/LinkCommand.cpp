// kerf runs lld twice where the user ran it once, and that gives the same link only for some
// options. Those options are listed here, and any other sends the link to lld unchanged.

#include "link/LinkCommand.h"

#include "support/Descriptors.h"
#include "support/ResponseFiles.h"
#include "support/Words.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace kerf {
namespace {

using ArgumentKind = LinkCommand::Argument::Kind;

// The lists spell each option without its dashes.
constexpr StringLiteral plainSwitches =
    "shared Bshareable no-undefined whole-archive no-whole-archive start-group end-group ( ) "
    "as-needed no-as-needed Bsymbolic Bsymbolic-functions gc-sections no-gc-sections "
    "export-dynamic E no-export-dynamic strip-all s strip-debug S discard-all x discard-locals X "
    "discard-none eh-frame-hdr allow-shlib-undefined no-allow-shlib-undefined "
    "allow-multiple-definition demangle no-demangle build-id no-fatal-warnings no-rosegment "
    "undefined-version no-undefined-version warn-unresolved-symbols error-unresolved-symbols "
    "lto-whole-program-visibility color-diagnostics no-color-diagnostics";
constexpr StringLiteral plainOptions =
    "O z u undefined e entry soname h rpath defsym hash-style unresolved-symbols error-limit "
    "export-dynamic-symbol compress-debug-sections lto-newpm-passes lto-aa-pipeline";
/// These options take a value only after '='.
constexpr StringLiteral plainSuffixed = "build-id color-diagnostics";
constexpr StringLiteral scriptOptions =
    "T script version-script dynamic-list export-dynamic-symbol-list";
constexpr StringLiteral sideSwitches = "M print-map cref print-gc-sections time-trace save-temps";
constexpr StringLiteral otherOptions = "o output m l library L library-path mllvm plugin-opt "
                                       "lto-partitions threads Map time-trace-granularity";
/// These options change nothing in the output. lld accepts most of them only for compatibility with
/// GNU linkers.
constexpr StringLiteral ignoredSwitches =
    "d g long-plt no-add-needed no-copy-dt-needed-entries no-ctors-in-init-array no-keep-memory "
    "no-warn-mismatch secure-plt sort-common stats warn-execstack warn-once warn-shared-textrel "
    "mmap-output-file no-mmap-output-file disable-verify";
constexpr StringLiteral ignoredOptions = "plugin rpath-link G thinlto-jobs";

/// The value of these one-letter options may follow the letter directly, as in `-znow`.
constexpr StringLiteral joiningLetters = "ehlmouzGLOT";
/// lld takes the longest name that matches, so `-unique` is not `-u nique`. Each of lld's longer
/// names that starts with a joining letter starts with one of these prefixes.
constexpr StringLiteral longNameStarts =
    "eh-frame-hdr emit-relocs enable- end- entry error- exclude- execute- export- hash-style help "
    "library load-pass lto merge- mips- mllvm mmap- oformat opt-remarks optimize- orphan- "
    "out-implib undefined unique unresolved- use-android Tbss Tdata Ttext";
/// lld knows these options only after two dashes. After one, it reads a letter with a joined value.
constexpr StringLiteral twoDashStarts = "error-limit export-dynamic-symbol lto mmap-";

bool startsWithAny(StringRef text, StringRef starts) {
  return any_of(split(starts, ' '), [&](StringRef start) { return text.starts_with(start); });
}

bool isPositive(StringRef text) {
  unsigned number = 0;
  return to_integer(text, number, 10) && number > 0;
}

class Parser {
public:
  LinkCommand parse(ArrayRef<std::string> given);

private:
  void refuse(const Twine &reason);
  void refuseArgument() { refuse("kerf does not know the effect of '" + join(words, " ") + "'"); }
  void add(ArgumentKind kind, StringRef value = "") {
    command.arguments.push_back({kind, words, value.str()});
  }
  void addSideOutput(StringRef name);
  bool parseLevel(StringRef name);
  void parseLlvmOption(StringRef option, std::vector<std::string> &list);
  void parsePluginOption(StringRef option);
  void parseOption(StringRef name, StringRef value);
  void parseSwitch(StringRef name);
  void parseArgument(ArrayRef<std::string> &rest);

  LinkCommand command;
  /// Holds the words of the argument that is being parsed.
  std::vector<std::string> words;
  /// LLVM's options are kept apart by how they were given, because that decides their order.
  std::vector<std::string> fromPluginOpt, fromMllvm;
  unsigned level = 2;
  std::optional<unsigned> codegenLevel;
  bool isShared = false;
};

void Parser::refuse(const Twine &reason) {
  if (command.obstacle.empty())
    command.obstacle = reason.str();
}

void Parser::addSideOutput(StringRef name) {
  command.hasSideOutputs = true;
  if (name == "save-temps")
    refuse("kerf cannot write the files of --save-temps");
  add(ArgumentKind::Neutral);
}

bool Parser::parseLevel(StringRef name) {
  unsigned number = 0;
  bool isCodegen = name.consume_front("lto-CGO");
  if ((!isCodegen && !name.consume_front("lto-O")) || name.getAsInteger(10, number) || number > 3)
    return false;
  if (isCodegen)
    codegenLevel = number;
  else
    level = number;
  add(ArgumentKind::Plain);
  return true;
}

void Parser::parseLlvmOption(StringRef option, std::vector<std::string> &list) {
  auto [name, value] = option.ltrim('-').split('=');
  if (reportsOnCompilation(option) || option.starts_with("@") || hasContents(value) ||
      hasContents(option))
    refuse("'" + option + "' reads a file, or reports on the whole module");
  // This option acts between the optimizer and the code generator, which is where kerf takes over.
  if (name == "lto-embed-bitcode")
    refuseArgument();
  // Its passes drop what no kernel reaches, and hand every variable over to the host.
  if (name == "amdgpu-enable-hipstdpar" && value != "0" && !value.equals_insensitive("false"))
    refuse("'" + option + "' needs the whole module");
  list.push_back(option.str());
  add(ArgumentKind::Plain);
}

void Parser::parsePluginOption(StringRef option) {
  // GCC's collect2 adds the first three of these options, and lld ignores them.
  if (startsWithAny(option, "-fresolution= -pass-through=") ||
      (option.ends_with("lto-wrapper") && !option.starts_with("-")) || option == "disable-verify" ||
      option.starts_with("jobs=")) {
    add(ArgumentKind::Neutral);
  } else if (option.starts_with("-")) {
    parseLlvmOption(option, fromPluginOpt);
  } else if (option.consume_front("mcpu=")) {
    command.codegen.cpu = option;
    add(ArgumentKind::Plain);
  } else if (option == "save-temps") {
    addSideOutput(option);
  } else if (option == "thinlto") {
    refuse("it is a ThinLTO link");
  } else if (option.consume_front("lto-partitions=")) {
    parseOption("lto-partitions", option);
  } else if (!option.starts_with("O") || !parseLevel(("lto-" + option).str())) {
    refuseArgument();
  }
}

void Parser::parseOption(StringRef name, StringRef value) {
  if (name == "o" || name == "output") {
    command.output = value;
  } else if (name == "m") {
    command.emulation = value;
    add(ArgumentKind::Plain);
  } else if (name == "l" || name == "library") {
    add(ArgumentKind::Library, value);
  } else if (name == "L" || name == "library-path") {
    if (value.starts_with("=") || value.starts_with("$SYSROOT"))
      refuseArgument();
    add(ArgumentKind::SearchPath, value);
  } else if (name == "mllvm") {
    parseLlvmOption(value, fromMllvm);
  } else if (name == "plugin-opt") {
    parsePluginOption(value);
  } else if ((name == "threads" && isPositive(value)) || hasWord(ignoredOptions, name)) {
    add(ArgumentKind::Neutral);
  } else if (hasWord(scriptOptions, name)) {
    add(ArgumentKind::Script, value);
  } else if (hasWord(plainOptions, name) || hasWord(plainSuffixed, name)) {
    if (name == "build-id" && value == "uuid")
      command.hasSideOutputs = true;
    if (hasWord("lto-newpm-passes lto-aa-pipeline", name)) {
      command.optionForOptimizer = words.front();
      append_range(command.optimizerOptions, words);
    }
    add(ArgumentKind::Plain);
  } else if (hasWord("Map time-trace time-trace-granularity save-temps", name)) {
    if (name == "Map")
      command.mapFile = value;
    addSideOutput(name);
  } else if (name != "lto-partitions" || !isPositive(value)) {
    refuseArgument();
  }
}

void Parser::parseSwitch(StringRef name) {
  isShared |= name == "shared" || name == "Bshareable";
  if (name == "lto-whole-program-visibility")
    append_range(command.optimizerOptions, words);
  if (hasWord(plainSwitches, name))
    add(ArgumentKind::Plain);
  else if (hasWord(ignoredSwitches, name))
    add(ArgumentKind::Neutral);
  else if (hasWord(sideSwitches, name))
    addSideOutput(name);
  else if (!parseLevel(name))
    refuseArgument();
}

void Parser::parseArgument(ArrayRef<std::string> &rest) {
  StringRef word = rest.consume_front();
  words = {word.str()};
  if (!word.starts_with("-") || word == "-") {
    add(ArgumentKind::Input, word);
    return;
  }

  bool hasOneDash = !word.starts_with("--");
  StringRef body = word.drop_front(hasOneDash ? 1 : 2);
  auto [name, value] = body.split('=');
  bool takesValue = hasWord(plainOptions, name) || hasWord(scriptOptions, name) ||
                    hasWord(otherOptions, name) || hasWord(ignoredOptions, name);
  if (hasOneDash ? startsWithAny(body, twoDashStarts) : name.size() <= 1) {
    refuseArgument();
  } else if (hasOneDash && body.size() > 1 && joiningLetters.contains(body.front()) &&
             !startsWithAny(body, longNameStarts) && !hasWord(ignoredSwitches, body)) {
    parseOption(body.take_front(), body.drop_front());
  } else if (takesValue && name == body && !rest.empty()) {
    words.emplace_back(rest.consume_front());
    parseOption(name, words.back());
  } else if (name != body && name.size() > 1) {
    parseOption(name, value);
  } else {
    parseSwitch(body);
  }
}

LinkCommand Parser::parse(ArrayRef<std::string> given) {
  auto [expanded, problem] = expandResponseFiles(given);
  if (!problem.empty()) {
    refuse("only lld may read a response file: " + problem);
    command.hasUnreadArguments = true;
  }
  for (ArrayRef<std::string> rest = expanded; !rest.empty();)
    parseArgument(rest);

  if (!isShared)
    refuse("it is not -shared");
  // The last of a repeated option wins. Wherever they stand, lld's readConfigs applies
  // -plugin-opt=mcpu first, then each -plugin-opt=-X, and then each -mllvm.
  command.codegen.llvmOptions = std::move(fromPluginOpt);
  append_range(command.codegen.llvmOptions, fromMllvm);
  for (StringRef option : command.codegen.llvmOptions)
    if (auto [name, value] = option.ltrim('-').split('='); name == "mcpu")
      command.codegen.cpu = value;
  // Unless it is told otherwise, lld generates code at -O2 or more (lld::args::getCGOptLevel).
  command.codegen.level = codegenLevel.value_or(std::max(level, 2U));
  command.codegen.optimizerLevel = level;
  return std::move(command);
}

} // namespace

LinkCommand LinkCommand::parse(ArrayRef<std::string> words) { return Parser().parse(words); }

} // namespace kerf
