// A piece is compiled without its source and without the flags for warnings, so it says all there
// is, and points nowhere:
//
//   warning: <unknown>:0:0: loop not unrolled: ... [-Wpass-failed=transform-warning]
//
// `Locator` finds the place that the job would have named, and `Verdicts` asks clang what it prints
// there.

#include "messages/Messages.h"

#include "driver/DeviceFlags.h"
#include "driver/FlagTable.h"
#include "messages/Locator.h"
#include "messages/Verdicts.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// The count of warnings is the last line, and the front end has counted only its own.
void addLines(std::string &printed, StringRef lines, unsigned warnings, StringRef countEnding) {
  if (!countEnding.empty() && StringRef(printed).ends_with(countEnding)) {
    size_t start = printed.rfind('\n', printed.size() - 2) + 1;
    StringRef count = StringRef(printed).substr(start);
    StringRef reset = count.consume_front("\033[0m") ? "\033[0m" : "";
    unsigned earlier = 0;
    count.consumeInteger(10, earlier);
    warnings += earlier;
    printed.replace(start, std::string::npos, reset);
  }
  printed += lines;
  if (warnings && !countEnding.empty())
    printed += utostr(warnings) + (warnings == 1 ? " warning" : " warnings") + countEnding.str();
}

Error leaveToCompiler(const BackEndMessage &message) {
  return decline(Counter::Message, "only the compiler can place the back end's '" +
                                       StringRef(message.line).take_front(200) + "'");
}

class Replay {
public:
  Replay(const Job &job, const StepContext &context, const Scratch &scratch)
      : job(job), context(context), scratch(scratch) {}

  Error add(std::string &printed, std::vector<BackEndMessage> messages, StringRef module) const;

private:
  Expected<std::string> runFrontEnd(const Job &variant) const;
  Error dropUnwanted(std::vector<BackEndMessage> &messages, const SourceMap &map) const;
  Error askForLines(Locator &locator) const;

  std::string outputPath() const { return scratch.path("for-places"); }

  const Job &job;
  const StepContext &context;
  const Scratch &scratch;
};

Expected<std::string> Replay::runFrontEnd(const Job &variant) const {
  Expected<ProcessResult> run = context.run(variant);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return makeError("the front end fails when it is asked for the places of messages");
  return readFile(outputPath());
}

/// Drops the kinds of warning that the flags turn off, and that no pragma turns on again.
Error Replay::dropUnwanted(std::vector<BackEndMessage> &messages, const SourceMap &map) const {
  std::set<std::string> options;
  for (const BackEndMessage &message : messages)
    options.emplace(message.option());
  for (StringRef option : options) {
    if (any_of(map.pragmas, [&](StringRef pragma) {
          return (pragma.contains(option) || pragma.contains("-Weverything")) &&
                 !pragma.contains(" ignored ");
        }))
      continue;
    Place top{.file = "\"top\"", .line = 1, .column = 1};
    // If the flags make the warning an error, a pragma may still turn it off.
    Expected<Verdicts> verdicts = Verdicts::ask(job, context, scratch, map, option, {top});
    if (!verdicts) {
      if (Error error = handleErrors(verdicts.takeError(), [](const Declined &) {}))
        return error;
    } else if (!verdicts->isShown(top)) {
      erase_if(messages, [&](const BackEndMessage &message) { return message.option() == option; });
    }
  }
  return Error::success();
}

Error Replay::askForLines(Locator &locator) const {
  Job whole = withAction(job, {"-emit-llvm", "-disable-llvm-passes"}, outputPath());
  Job lined{{job.words[0], job.words[1]}};
  // The tables must name the files where they are.
  for (const Flag &flag : readFlags(whole.words))
    if (!flag.spelling().starts_with("-fdebug-prefix-map=") &&
        !flag.spelling().starts_with("-fdebug-compilation-dir"))
      append_range(lined.words, flag.words);
  lined.words.emplace_back("-debug-info-kind=line-tables-only");
  Expected<std::string> text = runFrontEnd(lined);
  return text ? locator.readLines(*text) : text.takeError();
}

Error Replay::add(std::string &printed, std::vector<BackEndMessage> messages,
                  StringRef module) const {
  std::string preprocessed;
  if (Error error = runFrontEnd(withAction(job, {"-E"}, outputPath())).moveInto(preprocessed))
    return error;
  SourceMap map(preprocessed);
  Locator locator(map, module);
  auto isLost = [&](const BackEndMessage &message) {
    return message.function.empty() || !locator.locate(message);
  };
  // Only the front end can tell overloads apart, and it takes far longer than the preprocessor.
  if (Error error = any_of(messages, isLost) ? dropUnwanted(messages, map) : Error::success())
    return error;
  if (auto nameless = std::ranges::find(messages, "", &BackEndMessage::function);
      nameless != messages.end())
    return leaveToCompiler(*nameless);
  // The verdicts are asked of HIP or CUDA, whose last line differs from OpenMP's.
  if (!messages.empty() && modelOf(job) == Model::OpenMp)
    return leaveToCompiler(messages.front());
  if (Error error = any_of(messages, isLost) ? askForLines(locator) : Error::success())
    return error;
  if (auto lost = find_if(messages, isLost); lost != messages.end())
    return leaveToCompiler(*lost);

  std::map<StringRef, std::set<Place>> places;
  for (const BackEndMessage &message : messages)
    places[message.option()].insert(*locator.locate(message));
  std::map<StringRef, Verdicts> verdicts;
  for (const auto &[option, own] : places)
    if (Error error =
            Verdicts::ask(job, context, scratch, map, option, own).moveInto(verdicts[option]))
      return error;

  std::string lines;
  unsigned warnings = 0;
  StringRef countEnding;
  for (const BackEndMessage &message : messages) {
    const Verdicts &own = verdicts[message.option()];
    if (Place place = *locator.locate(message); own.isShown(place)) {
      lines += own.lineOf(message, place);
      warnings += !message.isRemark();
      countEnding = own.countEnding;
    }
  }
  addLines(printed, lines, warnings, countEnding);
  return Error::success();
}

} // namespace

/// The optimizer is done with all functions before the back end speaks of any. Up to LLVM 19, the
/// back end also lays out all frames before it prints any function.
void putInOrder(std::vector<BackEndMessage> &messages, StringRef module, unsigned llvmVersion) {
  StringMap<size_t> places;
  for (StringRef line : split(module, '\n'))
    if (line.starts_with("define "))
      places.try_emplace(line.split('@').second.split('(').first.trim('"'), places.size());
  std::ranges::stable_sort(messages, {}, [&](const BackEndMessage &message) {
    return std::tuple(!message.isAboutLoop(), llvmVersion < 20 && !message.isAboutFrame(),
                      places.lookup(message.function));
  });
}

Error addBackEndMessages(std::string &printed, std::vector<BackEndMessage> messages,
                         StringRef module, const Job &job, const StepContext &context,
                         const Scratch &scratch) {
  // What has no level is not among clang's messages, and no flag turns it off.
  for (const BackEndMessage &message : messages)
    if (!message.isRemark() && !StringRef(message.line).starts_with("warning: "))
      return leaveToCompiler(message);
  return Replay(job, context, scratch).add(printed, std::move(messages), module);
}

} // namespace kerf
