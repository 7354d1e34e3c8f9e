// Given IR, clang has no source to point at, and prints
//
//   warning: <unknown>:0:0: loop not unrolled: ... [-Wpass-failed=transform-warning]
//
// where it would have shown the function's name in its line, under the files that include it. kerf
// does that itself for the two kinds of message that real builds are full of: loops that were not
// transformed, and kernels' resources. For anything else the compiler is run, and speaks for
// itself.

#include "driver/Messages.h"

#include "driver/SourceMap.h"
#include "support/Demangle.h"
#include "target/Remarks.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral bold = "\033[1m", plain = "\033[0m", magenta = "\033[0;1;35m",
                        blue = "\033[0;1;34m", green = "\033[0;1;32m";

Error leaveToCompiler(const Twine &what) {
  return make_error<Declined>("only the compiler can print " + what);
}

bool changesFormat(StringRef flag) {
  return (flag.starts_with("-fdiagnostics-") && !flag.starts_with("-fdiagnostics-color")) ||
         flag.starts_with("-fno-diagnostics-") || flag.starts_with("-fno-show-") ||
         flag.starts_with("-fno-caret-") || flag.starts_with("-fcaret-");
}

bool failsOnWarnings(const Job &job) {
  bool all = false;
  std::optional<bool> these;
  for (StringRef flag : job.words) {
    if (flag == "-Werror" || flag == "-Wno-error")
      all = flag == "-Werror";
    else if (flag.ends_with("error=pass-failed"))
      these = flag.starts_with("-Werror");
  }
  return these.value_or(all);
}

/// Tabs stop at every eighth column.
std::string expandTabs(StringRef line) {
  std::string expanded;
  for (char letter : line)
    expanded.append(letter == '\t' ? 8 - expanded.size() % 8 : 1, letter == '\t' ? ' ' : letter);
  return expanded;
}

class Printer {
public:
  Printer(const Job &job, StringRef preprocessed)
      : job(job), map(preprocessed),
        hasColours(job.has("-fcolor-diagnostics") || job.has("-fdiagnostics-color=always")) {}

  Error add(const BackEndMessage &message);

  std::string text;
  unsigned warnings = 0;

private:
  struct Place {
    const SourceMap::Line *line = nullptr;
    unsigned number = 0, column = 0;

    bool operator==(const Place &) const = default;
  };

  std::optional<Place> locate(StringRef location, StringRef function);
  StringRef sourceOf(Place place);
  void printIncludes(size_t inclusion);
  void print(Place place, bool isWarning, StringRef message);
  StringRef colour(StringRef code) const { return hasColours ? code : ""; }

  const Job &job;
  SourceMap map;
  bool hasColours;
  StringMap<std::string> files;
  StringMap<std::optional<Place>> places;
  Place last;
};

StringRef Printer::sourceOf(Place place) {
  auto [file, isNew] = files.try_emplace(map.inclusions[place.line->inclusion].file);
  if (isNew)
    file->second = expectedToOptional(readFile(file->first())).value_or("");
  StringRef rest = file->second;
  for (unsigned skipped = 1; skipped < place.number; ++skipped)
    rest = rest.split('\n').second;
  return rest.split('\n').first.rtrim('\r');
}

/// Without a location from debug info, a message is about the name in its function's definition.
std::optional<Printer::Place> Printer::locate(StringRef location, StringRef function) {
  Place place;
  auto [rest, column] = location.rsplit(':');
  auto [file, number] = rest.rsplit(':');
  if (!to_integer(number, place.number, 10) || !to_integer(column, place.column, 10))
    return std::nullopt;
  if (place.number) {
    place.line = map.findLine(file, place.number);
    place.column = std::max(place.column, 1U);
    return place.line ? std::optional(place) : std::nullopt;
  }

  std::string qualified = "::" + bareName(function);
  StringRef name = StringRef(qualified).rsplit("::").second;
  place.line = map.findDefinition(name);
  if (!place.line)
    return std::nullopt;
  place.number = place.line->number;
  std::vector<size_t> columns = findCalls(sourceOf(place), name);
  if (columns.size() != 1)
    return std::nullopt;
  place.column = columns.front() + 1;
  return place;
}

void Printer::printIncludes(size_t inclusion) {
  const SourceMap::Inclusion &own = map.inclusions[inclusion];
  if (!own.parent)
    return;
  printIncludes(*own.parent);
  text += "In file included from " + map.inclusions[*own.parent].file + ":" +
          utostr(own.lineInParent) + ":\n";
}

/// As in clang, the includes and the source are shown only if they differ from the last message's.
void Printer::print(Place place, bool isWarning, StringRef message) {
  if (!last.line || last.line->inclusion != place.line->inclusion)
    printIncludes(place.line->inclusion);
  raw_string_ostream stream(text);
  stream << colour(bold) << map.inclusions[place.line->inclusion].file << ':' << place.number << ':'
         << place.column << ": " << colour(plain) << colour(isWarning ? magenta : blue)
         << (isWarning ? "warning: " : "remark: ") << colour(plain) << colour(bold) << message
         << colour(plain) << '\n';
  if (std::exchange(last, place) == place)
    return;
  std::string margin = utostr(place.number);
  margin.insert(0, std::max<size_t>(5, margin.size() + 1) - margin.size(), ' ');
  StringRef source = sourceOf(place);
  stream << margin << " | " << expandTabs(source) << '\n';
  stream.indent(margin.size()) << " | " << colour(green);
  stream.indent(expandTabs(source.take_front(place.column - 1)).size()) << "^\n" << colour(plain);
}

Error Printer::add(const BackEndMessage &message) {
  auto [level, rest] = StringRef(message.line).split(": ");
  auto [location, words] = rest.split(": ");
  std::string key = message.function + location.str();
  if (!message.function.empty() && !places.contains(key))
    places[key] = locate(location, message.function);
  std::optional<Place> place = places.lookup(key);
  if (!place)
    return leaveToCompiler("the back end's '" + StringRef(message.line).take_front(200) + "'");

  bool isWarning = level == "warning";
  if (isWarning && place->line->ignoresWarnings)
    return Error::success();
  if (isWarning && (place->line->failsOnWarnings || failsOnWarnings(job)))
    return leaveToCompiler("a warning that is made an error");
  if (auto flag = find_if(job.words, changesFormat); flag != job.words.end())
    return leaveToCompiler("messages as '" + *flag + "' has them");
  warnings += isWarning;
  print(*place, isWarning, words);
  return Error::success();
}

} // namespace

Error addBackEndMessages(std::string &printed, ArrayRef<BackEndMessage> messages, const Job &job,
                         StringRef preprocessed) {
  // The optimizer is done with all functions before the back end remarks on any.
  Printer printer(job, preprocessed);
  for (bool isRemark : {false, true})
    for (const BackEndMessage &message : messages)
      if (message.line.starts_with(remarkPrefix) == isRemark)
        if (Error error = printer.add(message))
          return error;

  // The count of warnings is the last line, and the front end has counted only its own.
  std::string ending =
      (" generated when compiling for " + job.valueOf("-target-cpu") + ".\n").str();
  unsigned warnings = 0;
  if (printed.ends_with(ending)) {
    size_t start = printed.rfind('\n', printed.size() - 2) + 1;
    StringRef count = StringRef(printed).substr(start);
    std::string reset = count.consume_front(plain) ? plain.str() : "";
    count.consumeInteger(10, warnings);
    printed.replace(start, std::string::npos, reset);
  }
  printed += printer.text;
  if (warnings += printer.warnings; warnings)
    printed += utostr(warnings) + (warnings == 1 ? " warning" : " warnings") + ending;
  return Error::success();
}

} // namespace kerf
