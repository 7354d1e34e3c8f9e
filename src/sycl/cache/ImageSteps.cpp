#include "sycl/cache/ImageSteps.h"

#include "support/Demangle.h"
#include "support/Files.h"
#include "support/Path.h"
#include "support/Words.h"
#include "sycl/StableBytes.h"
#include "sycl/cache/ImageKernels.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

/// What a result may show of its call, beyond the image and the options.
enum class Shown : uint8_t { Nothing, Ids, Folder, FileNames };

/// The driver's file names are random, and users have several build folders. So a key has these
/// only if the result shows them.
Shown findShown(const Entry &entry, const ImageTool &tool, const ImageCall &call, size_t ids) {
  StringRef output = entry.values.front();
  std::string messages = entry.out + entry.err;
  auto shows = [&](StringRef text) {
    return output.contains(text) || StringRef(messages).contains(text);
  };
  if (shows(sys::path::stem(call.input)) || shows(sys::path::stem(call.output)))
    return Shown::FileNames;
  for (const std::string &name : {realPath("."), absolutePath("")})
    if (tool.translates ? StringRef(messages).contains(name) : shows(name))
      return Shown::Folder;
  // An id that is not a string of the output may be in it in another form, as an array's elements.
  return output.count(hiddenIdStart) < ids ? Shown::Ids : Shown::Nothing;
}

std::optional<CachePolicy> policyOf(const ImageTool &tool, StringRef program,
                                    const ImageCall &call) {
  HiddenIds hidden;
  std::optional<Key> key = keyOf(tool, program, call, hidden);
  if (!key)
    return std::nullopt;
  CachePolicy policy{
      Counter::ImageHit, {*key}, {call.output}, maskCompileIds(hidden.ids, hiddenIdStart)};
  // The keys are in the order of `Shown`.
  policy.keys.push_back(key->add("ids").addList(hidden.ids));
  policy.keys.push_back(key->add(absolutePath(".")));
  policy.keys.push_back(key->add(call.input).add(call.output));
  // The compiler driver creates the output beforehand, so only a change shows that the tool wrote
  // it.
  policy.choose = [&tool, call, ids = hidden.count,
                   before = fileIdentity(call.output)](Entry &entry) -> std::optional<size_t> {
    std::optional<std::vector<std::string>> dependencies = dependenciesOf(entry.dependencies);
    if (!dependencies || fileIdentity(call.output) == before)
      return std::nullopt;
    entry.dependencies = std::move(*dependencies);
    return to_underlying(findShown(entry, tool, call, ids));
  };
  return policy;
}

/// Returns the files that the calls from this one on will read, unless an earlier call has done so.
std::vector<std::string> takeInputs(const ImageTool &tool, StringRef input, StringRef translated) {
  std::vector<std::string> inputs;
  if (!tool.translates) {
    inputs = linesOf(translated);
    std::ignore = sys::fs::remove(translated);
    return inputs;
  }
  // The images of PREFIX.table are PREFIX_N.bc and PREFIX_esimd_N.bc.
  StringRef prefix = input.rsplit('_').first;
  prefix.consume_back("_esimd");
  std::string table = contentsOf(prefix + ".table");
  for (StringRef row : drop_begin(split(StringRef(table).rtrim('\n'), '\n')))
    inputs.push_back(row.split('|').first.str());
  if (inputs.empty() || inputs.front() != input)
    inputs.clear();
  return inputs;
}

std::string describeMiss(StringRef input) {
  std::vector<std::string> kernels = kernelsOfImage(input), names;
  for (const std::string &kernel : ArrayRef(kernels).take_front(mostNamed))
    names.push_back(shortName(kernel));
  return (names.empty() ? "an image" : "the image of " + listSome(names, kernels.size())) +
         " is new to this cache";
}

} // namespace

Step stepForImage(const ImageTool &tool, ArrayRef<std::string> command, bool usesCache) {
  Step step{.job = {command.vec()},
            .task = Timeline::Task{.name = tool.name.str(), .tool = command.front()}};
  if (std::optional<ImageCall> call = recognize(tool.syntax, command.drop_front())) {
    step.task->name += " of " + sys::path::filename(call->input).str();
    // The largest image goes first, so that the lanes end together.
    std::ignore = sys::fs::file_size(call->input, step.instructions);
    if (usesCache)
      step.cache = policyOf(tool, command.front(), *call);
    if (step.cache)
      step.explainMiss = [input = call->input](const Step &) { return describeMiss(input); };
  }
  step.reason = step.cache  ? ""
                : usesCache ? "kerf does not know all that the call depends on"
                            : "the cache is off";
  return step;
}

StepGraph stepsForImages(const ImageTool &tool, const ImagePattern &pattern,
                         ArrayRef<std::string> inputs, const Twine &start, StringRef extension,
                         bool usesCache, std::string &list) {
  StepGraph graph;
  for (auto [number, input] : enumerate(inputs)) {
    std::string output = (start + Twine(number) + extension).str();
    list += output + "\n";
    std::vector<std::string> words = pattern.command;
    for (std::string &word : drop_begin(words))
      word = replaced(replaced(word, pattern.output, output), pattern.input, input);
    graph.add({.action = [&tool, words, usesCache](StepContext &) {
      return StepGraph{stepForImage(tool, words, usesCache)};
    }});
  }
  return graph;
}

StepGraph workAhead(const ImageTool &tool, ArrayRef<std::string> command, StringRef folder) {
  std::optional<ImageCall> call = recognize(tool.syntax, command.drop_front());
  std::string translated = pathIn(folder, "translated"), list;
  std::vector<std::string> inputs = call ? takeInputs(tool, call->input, translated) : Record();
  if (inputs.size() < 2)
    return {};
  StepGraph graph =
      stepsForImages(tool, {command.vec(), call->input, call->output}, inputs,
                     pathIn(folder, "ahead-" + utohexstr(xxh3_64bits(call->input)) + "-"),
                     sys::path::extension(call->output), /*usesCache=*/true, list);
  if (tool.translates)
    graph.then([translated, list](StepContext &) { return writeFile(translated, list); });
  return graph;
}

} // namespace kerf::sycl
