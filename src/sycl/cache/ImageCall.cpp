#include "sycl/cache/ImageCall.h"

#include "support/Descriptors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

/// What the last value of an option is.
enum class Role : uint8_t { Plain, Input, Output, BuildOptions };

struct Option {
  /// The option's name, without its dashes.
  StringLiteral name;
  /// How many words follow it, unless it has a value after `=`.
  unsigned values = 0;
  Role role = Role::Plain;
  bool required = false;
  /// If not empty, no other value is recognized.
  StringLiteral onlyValue = "";
};

constexpr Option llvmSpirvOptions[] = {
    {"o", 1, Role::Output},
    {"spirv-allow-extra-diexpressions"},
    {"spirv-allow-unknown-intrinsics"},
    {"spirv-debug-info-version", 1},
    {"spirv-ext", 1},
    {"spirv-fp-contract", 1},
    {"spirv-max-version", 1},
    {"spirv-preserve-auxdata"},
    {"spirv-target-env", 1},
};

constexpr Option openClAotOptions[] = {
    {"o", 1, Role::Output},
    {"bo", 1, Role::BuildOptions},
    // Only the CPU is cached: for a GPU, opencl-aot compiles for whichever one is plugged in.
    {.name = "device", .values = 1, .required = true, .onlyValue = "cpu"},
    {"march", 1},
};

constexpr Option oclocOptions[] = {
    {"file", 1, Role::Input},
    {"output", 1, Role::Output},
    {.name = "output_no_suffix", .required = true},
    {.name = "spirv_input", .required = true},
    {.name = "device", .values = 1, .required = true},
    {"device_options", 2, Role::BuildOptions},
    {"options", 1, Role::BuildOptions},
    {"internal_options", 1, Role::BuildOptions},
    {"exclude_ir"},
    {"format", 1},
    {"q"},
    {"revision_id", 1},
};

} // namespace

struct ImageSyntax {
  ArrayRef<Option> options;
  /// The format that the input must have. Source code is never cached, as it can include files.
  file_magic::Impl input;
  /// A first word that may be left out.
  StringLiteral defaultCommand = "";
};

constinit const ImageSyntax llvmSpirvSyntax = {llvmSpirvOptions, file_magic::bitcode};
constinit const ImageSyntax openClAotSyntax = {openClAotOptions, file_magic::spirv_object};
constinit const ImageSyntax oclocSyntax = {oclocOptions, file_magic::spirv_object, "compile"};

bool asksForMore(StringRef name) {
  static constexpr StringLiteral signs[] = {"debug",   "dump",     "layer", "lib_path", "log",
                                            "options", "override", "print", "profil",   "replace",
                                            "report",  "stats",    "trac"};
  return any_of(signs, [&](StringRef sign) { return name.contains_insensitive(sign); });
}

static bool onlyAffectCode(StringRef buildOptions) {
  SmallVector<StringRef> words;
  SplitString(buildOptions, words);
  return all_of(words, [](StringRef word) {
    return is_contained({"-g", "-w", "-Werror", "-vc-codegen", "-library-compilation"}, word) ||
           ((word.starts_with("-cl-") || word.starts_with("-ze-")) && !asksForMore(word));
  });
}

/// Records `value` in `call`. Returns false if a call with this value cannot be cached.
static bool addValue(ImageCall &call, Role role, StringRef value) {
  if (role == Role::Input || role == Role::Output) {
    std::string &path = role == Role::Input ? call.input : call.output;
    return std::exchange(path, value.str()).empty() && !value.empty() && value != "-";
  }
  call.options.push_back(value.str());
  return role == Role::Plain || onlyAffectCode(value);
}

/// Takes one option and its values from `words`. Returns null if it cannot be cached.
static const Option *takeOption(const ImageSyntax &syntax, ArrayRef<std::string> &words,
                                ImageCall &call) {
  StringRef word = words.front();
  words = words.drop_front();
  auto [spelling, value] = word.split('=');
  StringRef name = spelling.ltrim('-');
  const Option *option =
      find_if(syntax.options, [&](const Option &known) { return known.name == name; });
  bool joined = word.contains('=');
  if (option == syntax.options.end() || (!joined && words.size() < option->values))
    return nullptr;

  call.options.push_back(spelling.str() + (joined ? "=" : ""));
  if (!joined && option->values > 0) {
    append_range(call.options, words.take_front(option->values - 1));
    value = words[option->values - 1];
    words = words.drop_front(option->values);
  }
  bool allowed = option->onlyValue.empty() || value == option->onlyValue;
  return allowed && addValue(call, option->role, value) ? option : nullptr;
}

static bool areOrdinaryFiles(const ImageCall &call) {
  return canBeReadTwice(call.input) && !call.output.empty() &&
         (!sys::fs::exists(call.output) || sys::fs::is_regular_file(call.output)) &&
         !sys::fs::is_symlink_file(call.output);
}

std::optional<ImageCall> recognize(const ImageSyntax &syntax, ArrayRef<std::string> arguments) {
  if (any_of(arguments, [](StringRef word) { return word.starts_with("@"); }))
    return std::nullopt;
  if (!arguments.empty() && !syntax.defaultCommand.empty() &&
      arguments.front() == syntax.defaultCommand)
    arguments = arguments.drop_front();

  ImageCall call;
  SmallVector<const Option *> seen;
  while (!arguments.empty()) {
    if (StringRef(arguments.front()).starts_with("-")) {
      if (!seen.emplace_back(takeOption(syntax, arguments, call)))
        return std::nullopt;
    } else if (addValue(call, Role::Input, arguments.front())) {
      arguments = arguments.drop_front();
    } else {
      return std::nullopt;
    }
  }

  auto isMissing = [&](const Option &option) {
    return option.required && !is_contained(seen, &option);
  };
  file_magic magic;
  if (any_of(syntax.options, isMissing) || !areOrdinaryFiles(call) ||
      identify_magic(call.input, magic) || magic != syntax.input)
    return std::nullopt;
  return call;
}

} // namespace kerf::sycl
