// kerf runs lld twice where the user ran it once, which is the same link only for some options. So
// options are listed here, and one that is not listed sends the link to lld unchanged.

#include "link/LinkCommand.h"

#include "support/Words.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {
namespace {

using Kind = LinkCommand::Argument::Kind;

// Names are without their dashes.
constexpr StringLiteral plainSwitches =
    "shared Bshareable no-undefined whole-archive no-whole-archive start-group end-group ( ) "
    "as-needed no-as-needed Bsymbolic Bsymbolic-functions gc-sections no-gc-sections "
    "export-dynamic E no-export-dynamic strip-all s strip-debug S discard-all x discard-locals X "
    "discard-none eh-frame-hdr allow-shlib-undefined no-allow-shlib-undefined "
    "allow-multiple-definition demangle no-demangle build-id no-fatal-warnings no-rosegment "
    "undefined-version no-undefined-version warn-unresolved-symbols error-unresolved-symbols "
    "lto-whole-program-visibility color-diagnostics no-color-diagnostics O0 O1 O2 O3";
constexpr StringLiteral plainOptions =
    "z u undefined e entry soname h rpath defsym hash-style unresolved-symbols error-limit "
    "export-dynamic-symbol compress-debug-sections lto-newpm-passes lto-aa-pipeline";
/// These have a value only after '='.
constexpr StringLiteral plainSuffixed = "build-id color-diagnostics";
constexpr StringLiteral scriptOptions =
    "T script version-script dynamic-list export-dynamic-symbol-list";
constexpr StringLiteral sideSwitches = "M print-map cref print-gc-sections time-trace save-temps";
constexpr StringLiteral otherOptions = "o output m l library L library-path mllvm plugin-opt "
                                       "lto-partitions threads Map time-trace-granularity";

class Parser {
public:
  LinkCommand parse(ArrayRef<const char *> given);

private:
  void refuse(const Twine &reason);
  void refuseArgument() { refuse("kerf does not know the effect of '" + join(words, " ") + "'"); }
  void add(Kind kind, StringRef value = "") {
    command.arguments.push_back({kind, words, value.str()});
  }
  void addSideOutput(StringRef name);
  bool parseLevel(StringRef name);
  void parseLlvmOption(StringRef option);
  void parsePluginOption(StringRef option);
  void parseOption(StringRef name, StringRef value);
  void parseSwitch(StringRef name);
  void parseArgument(ArrayRef<const char *> &rest);

  LinkCommand command;
  /// Of the argument in hand.
  std::vector<std::string> words;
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
  if (name == "save-temps") {
    command.savesTemps = true;
    command.optionForOptimizer = words.front();
  }
  add(Kind::Neutral);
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
  add(Kind::Plain);
  return true;
}

void Parser::parseLlvmOption(StringRef option) {
  auto [name, value] = option.ltrim('-').split('=');
  if (reportsOnCompilation(option) || option.starts_with("@") || sys::fs::is_regular_file(value) ||
      sys::fs::is_regular_file(option))
    refuse("'" + option + "' reads a file, or reports on the whole module");
  // It acts between the optimizer and the code generator, where kerf takes over.
  if (name == "lto-embed-bitcode")
    refuseArgument();
  command.codegen.llvmOptions.push_back(option.str());
  add(Kind::Plain);
}

void Parser::parsePluginOption(StringRef option) {
  if (option.starts_with("-")) {
    parseLlvmOption(option);
  } else if (option.consume_front("mcpu=")) {
    command.codegen.cpu = option;
    add(Kind::Plain);
  } else if (option == "save-temps") {
    addSideOutput(option);
  } else if (option == "thinlto") {
    refuse("it is a ThinLTO link");
  } else if (option == "disable-verify" || option.starts_with("jobs=")) {
    add(Kind::Neutral);
  } else if (!option.starts_with("lto-partitions=") && !parseLevel(("lto-" + option).str())) {
    refuseArgument();
  }
}

void Parser::parseOption(StringRef name, StringRef value) {
  if (name == "o" || name == "output") {
    command.output = value;
  } else if (name == "m") {
    command.emulation = value;
    add(Kind::Plain);
  } else if (name == "l" || name == "library") {
    add(Kind::Library, value);
  } else if (name == "L" || name == "library-path") {
    if (value.starts_with("=") || value.starts_with("$SYSROOT"))
      refuseArgument();
    add(Kind::SearchPath, value);
  } else if (name == "mllvm") {
    parseLlvmOption(value);
  } else if (name == "plugin-opt") {
    parsePluginOption(value);
  } else if (name == "threads") {
    add(Kind::Neutral);
  } else if (hasWord(scriptOptions, name)) {
    add(Kind::Script, value);
  } else if (hasWord(plainOptions, name) || hasWord(plainSuffixed, name)) {
    if (name == "build-id" && value == "uuid")
      command.hasSideOutputs = true;
    if (hasWord("lto-newpm-passes lto-aa-pipeline", name))
      command.optionForOptimizer = words.front();
    add(Kind::Plain);
  } else if (hasWord("Map time-trace time-trace-granularity save-temps", name)) {
    if (name == "Map")
      command.mapFile = value;
    addSideOutput(name);
  } else if (name != "lto-partitions") {
    refuseArgument();
  }
}

void Parser::parseSwitch(StringRef name) {
  isShared |= name == "shared" || name == "Bshareable";
  if (hasWord(plainSwitches, name))
    add(Kind::Plain);
  else if (hasWord(sideSwitches, name))
    addSideOutput(name);
  else if (!parseLevel(name))
    refuseArgument();
}

void Parser::parseArgument(ArrayRef<const char *> &rest) {
  StringRef word = rest.consume_front();
  words = {word.str()};
  if (!word.starts_with("-") || word == "-") {
    add(Kind::Input, word);
    return;
  }

  StringRef body = word.drop_front(word.starts_with("--") ? 2 : 1);
  auto [name, value] = body.split('=');
  bool takesValue =
      hasWord(plainOptions, name) || hasWord(scriptOptions, name) || hasWord(otherOptions, name);
  if (takesValue && name == body && !rest.empty()) {
    words.emplace_back(rest.consume_front());
    parseOption(name, words.back());
  } else if (word.size() > 2 && !takesValue && StringRef("lL").contains(word[1]) &&
             !body.starts_with("lto-")) {
    parseOption(word.substr(1, 1), word.substr(2));
  } else if (name != body && name.size() > 1) {
    parseOption(name, value);
  } else {
    parseSwitch(body);
  }
}

LinkCommand Parser::parse(ArrayRef<const char *> given) {
  BumpPtrAllocator storage;
  SmallVector<const char *> expanded(given);
  if (Error error =
          cl::ExpansionContext(storage, cl::TokenizeGNUCommandLine).expandResponseFiles(expanded))
    refuse(toString(std::move(error)));
  for (ArrayRef<const char *> rest = expanded; !rest.empty();)
    parseArgument(rest);

  if (!isShared)
    refuse("it is not -shared");
  // lld generates code at -O2 or more unless it is told otherwise.
  command.codegen.level = codegenLevel.value_or(std::max(level, 2U));
  command.codegen.optimizerLevel = level;
  return std::move(command);
}

} // namespace

LinkCommand LinkCommand::parse(ArrayRef<const char *> words) { return Parser().parse(words); }

} // namespace kerf
