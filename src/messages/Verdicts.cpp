// Whether a warning is shown, and how, depends on the flags in their order and on the pragmas
// before it. kerf interprets neither. It has clang check a small source with the same pragmas, in
// which a warning that the front end can raise anywhere stands in for the back end's:
//
//   #pragma clang diagnostic ignored "-Wuser-defined-warnings"       This was "-Wpass-failed".
//   void f0() __attribute__((diagnose_if(1, "kerf.place.0.", "warning")));
//   char a0[sizeof(&
//   # 12 "kernels.hip" 3
//                   f0)];                                            This is at the message's
//                   column.
//
// Like the back end's warnings, the stand-in is on by default, and is shown in system headers. All
// of that source counts as one, which keeps other warnings away.

#include "messages/Verdicts.h"

#include "driver/FlagTable.h"
#include "support/Words.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral standIn = "user-defined-warnings", mark = "kerf.place.";
/// These groups have the stand-in, and no warning of the back end's.
constexpr StringLiteral groupsOfStandIn = "user-defined-warnings most all CL4 system-headers";

/// Returns the flag that does to the stand-in what `flag` does to `group`. It may be empty.
std::string translateFlag(StringRef flag, StringRef group) {
  StringRef name = flag;
  if (!name.consume_front("-W"))
    return flag.str();
  name.consume_front("no-");
  if (!name.consume_front("error="))
    name.consume_front("fatal-errors=");
  if (!group.empty() && name.rtrim('=') == group)
    return (flag.drop_back(name.size()) + standIn).str();
  return hasWord(groupsOfStandIn, name) ? "" : flag.str();
}

std::string translatePragma(StringRef pragma, StringRef group) {
  auto [start, rest] = pragma.split('"');
  if (rest.empty())
    return pragma.str();
  std::string flag = translateFlag(rest.split('"').first, group);
  return flag.empty() ? "" : start.str() + '"' + flag + '"';
}

std::string writeSource(const SourceMap &map, ArrayRef<StringRef> pragmas, StringRef group,
                        const std::set<Place> &places) {
  std::string source = "# 1 \"pragmas\" 3\n";
  for (auto [number, place] : enumerate(places)) {
    while (!pragmas.empty() && map.offsetOf(pragmas.front()) < place.offset)
      source += translatePragma(pragmas.consume_front(), group) + "\n";
    raw_string_ostream stream(source);
    stream << "void f" << number << "() __attribute__((diagnose_if(1, \"" << mark << number
           << ".\", \"warning\")));\nchar a" << number << "[sizeof(&\n# " << place.line << ' '
           << place.file << " 3\n";
    stream.indent(place.column - 1) << 'f' << number << ")];\n";
  }
  return source;
}

/// These flags make a line depend on what the message says.
bool dependsOnWords(const Flag &flag) {
  return flag.spelling().starts_with("-fmessage-length=") ||
         flag.spelling() == "-fdiagnostics-show-category" ||
         (flag.spelling() == "-fdiagnostics-format" && flag.value().equals_insensitive("sarif"));
}

Error leaveToCompiler(const Twine &what) {
  return decline(Counter::Message, "only the compiler can judge " + what);
}

} // namespace

Expected<Verdicts> Verdicts::ask(const Job &job, const StepContext &context, const Scratch &scratch,
                                 const SourceMap &map, StringRef option,
                                 const std::set<Place> &places) {
  // Flags for warnings have no bearing on a remark, and the stand-in cannot follow its own.
  bool isRemark = option.starts_with("-R");
  StringRef group = option.substr(2);
  if (isRemark && any_of(map.pragmas, [](StringRef pragma) { return pragma.contains("\"-R"); }))
    return leaveToCompiler("a pragma about remarks");

  Job check{{job.words[0], job.words[1], "-fsyntax-only"}};
  std::vector<Flag> flags = readFlags(job.words);
  for (const Flag &flag : flags) {
    StringRef word = flag.spelling();
    if (word.starts_with("--warning-suppression-mappings=") && !isRemark && !group.empty() &&
        StringRef(contentsOf(flag.value())).contains(group))
      return leaveToCompiler("a file that suppresses '" + option + "'");
    if (word.starts_with("-W") || word == "-w") {
      if (std::string own = translateFlag(word, group); !isRemark && !own.empty())
        check.words.push_back(std::move(own));
    } else if (flag.role == Role::Messages ||
               hasWord("-triple -target-cpu -fcuda-is-device", word)) {
      append_range(check.words, flag.words);
    }
  }
  Expected<std::string> source = scratch.write(
      "places",
      writeSource(map, isRemark ? ArrayRef<StringRef>() : ArrayRef(map.pragmas), group, places));
  if (!source)
    return source.takeError();
  check.words.insert(check.words.end(),
                     {"-Wno-gnu-line-marker", "-Wno-unknown-warning-option", "-x",
                      job.valueOf("-x") == "cuda" ? "cuda" : "hip", *source});
  Expected<ProcessResult> run = context.run(check);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return leaveToCompiler("a warning that is made an error");
  if (auto flag = find_if(flags, dependsOnWords);
      flag != flags.end() && StringRef(run->err).contains(mark))
    return leaveToCompiler("messages as '" + flag->spelling() + "' has them");

  Verdicts verdicts;
  std::vector<Place> numbered(places.begin(), places.end());
  for (StringRef line : split(run->err, '\n')) {
    size_t number = 0;
    if (StringRef rest = line.split(mark).second;
        !rest.consumeInteger(10, number) && number < numbered.size() && !rest.starts_with(".\""))
      verdicts.lines[numbered[number]] = line;
    else if (size_t at = line.find(" generated when compiling for "); at != StringRef::npos)
      verdicts.countEnding = line.substr(at).str() + "\n";
  }
  return verdicts;
}

std::string Verdicts::lineOf(const BackEndMessage &message, const Place &place) const {
  auto [start, rest] = StringRef(lines.at(place)).split(mark);
  rest = rest.split('.').second;
  StringRef words = message.words();
  if (!rest.consume_front((" [-W" + standIn + "]").str()) && !message.option().empty())
    words = words.rsplit(" [").first;
  // The colour of the last message's caret ends at the start of this line.
  constexpr StringLiteral plain = "\033[0m", magenta = "\033[0;1;35m", blue = "\033[0;1;34m";
  start.consume_front(plain);
  std::string line = start.str();
  if (message.isRemark()) {
    if (size_t at = line.rfind("warning"); at != std::string::npos)
      line.replace(at, strlen("warning"), "remark");
    if (size_t at = line.rfind(magenta); at != std::string::npos)
      line.replace(at, magenta.size(), blue);
  }
  return line + words.str() + rest.str() + "\n";
}

} // namespace kerf
