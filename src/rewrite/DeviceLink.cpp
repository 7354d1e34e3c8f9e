// One run of lld becomes these steps. Those in brackets are one entry of the cache.
//
//   identify the toolchain -> [ lld resolves, beside a probe -> buckets -> lld links ] -> output

#include "rewrite/DeviceLink.h"

#include "compile/Compilation.h"
#include "compile/RestoreObject.h"
#include "compile/StepMisses.h"
#include "index/Index.h"
#include "ir/Readers.h"
#include "link/LinkToolchain.h"
#include "link/LldRuns.h"
#include "settings/Counters.h"
#include "support/Journal.h"
#include "support/ResponseFiles.h"
#include "target/amdgpu/CodeObjects.h"
#include "text/Regions.h"
#include "toolchain/Probe.h"

#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

// kerf reads and copies data several times as often as lld. Past the limits here that costs more
// than the code's pieces can save, so these functions return `Declined`.

Error refuseOver(uint64_t limit, uint64_t bytes) {
  if (bytes <= limit)
    return Error::success();
  return decline(Counter::MostlyData,
                 "it has " + Twine(bytes >> 20) + " MiB of initialized data and little code");
}

/// Finds the data that takes room in the bitcode, before anything has read it.
Error refuseMostlyData(const LinkInputs &inputs, const Journal &journal) {
  constexpr uint64_t freeBytes = 2 << 20, bytesPerByteOfCode = 100;
  uint64_t data = 0;
  if (inputs.totalBytes() <= freeBytes)
    return Error::success();
  for (const auto &member : inputs.members) {
    if (!member.second.isNamed || member.second.kind != LinkInputs::Kind::Bitcode)
      continue;
    for (StringRef bytes : member.second.contents) {
      Journal::Reading reading(journal, {member.first().str(), bytes.size()});
      data += initializerBytes(bytes);
    }
  }
  uint64_t code = inputs.totalBytes() - std::min(inputs.totalBytes(), data);
  return refuseOver(freeBytes + bytesPerByteOfCode * code, data);
}

/// Finds the data that takes room only in the output, such as a 1 and then millions of zeros.
Error refuseMostlyData(const Index &index) {
  constexpr uint64_t freeBytes = 8 << 20, bytesPerInstruction = 4000;
  uint64_t data = 0, instructions = 0;
  for (const Symbol &symbol : index.symbols) {
    instructions += symbol.instructions;
    if (symbol.isVariable() && symbol.isDefinition && !symbol.hasBlankValue)
      data = SaturatingAdd(data, symbol.bytes);
  }
  return refuseOver(freeBytes + bytesPerInstruction * instructions, data);
}

using ArgumentKind = LinkCommand::Argument::Kind;

/// Returns a hash of the arguments, and of the bytes that the survey read.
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

class DeviceLink {
public:
  DeviceLink(const LinkCommand &command, const LinkInputs &inputs, std::vector<std::string> lld,
             const Surroundings &surroundings)
      : command(command), inputs(inputs), lld(std::move(lld)), surroundings(surroundings),
        compilation(CompileOptions::from(surroundings.settings), createAMDGPUBackEnd(),
                    createLinkBucketing(), topic("buckets")),
        options(compilation.options), name(inputs.nameOfModule(command)) {}

  StepGraph plan();

private:
  History::Topic topic(StringRef part) const;
  CommandInputs findInputs() const;
  Error prepare();
  StepGraph linkOrReplay();
  Expected<StepGraph> linkAnew();
  Error resolve(Result &own);
  Error read();
  Error link(Result &own);
  Error deliver(StepContext &context) const;

  const LinkCommand &command;
  const LinkInputs &inputs;
  std::vector<std::string> lld;
  Surroundings surroundings;
  Compilation compilation;
  CompileOptions &options;
  std::string name, digest;
  /// This says why the whole module is optimized, if that is against the user's wish.
  std::string note;
  HiddenWhereabouts hidden;
  std::unique_ptr<Scratch> scratch;
  std::optional<LldRuns> runs;
};

StepGraph DeviceLink::plan() {
  StepGraph graph;
  graph.then("probe", [this](StepContext &) { return prepare(); });
  graph.then([this](StepContext &) { return linkOrReplay(); });
  graph.then([this](StepContext &context) { return deliver(context); });
  return graph;
}

/// A program has a link for each processor and each of its modes.
History::Topic DeviceLink::topic(StringRef part) const {
  std::string variant = command.codegen.cpu;
  std::string features = command.codegen.features + join(command.codegen.llvmOptions, " ");
  for (std::string mode : {"sramecc", "xnack"})
    for (char sign : {'+', '-'})
      if (StringRef(features).contains(sign + mode))
        variant += ":" + mode + sign;
  return surroundings.history.topic("", part, variant);
}

/// A driver unpacks an input into a temporary file, whose name starts as the input's does. Returns
/// the user's own name for it.
std::string nameForUser(StringRef path, ArrayRef<std::string> arguments) {
  StringRef file = sys::path::filename(path), best = file;
  // LLVM 19's linker wrapper has merged all inputs into one.
  if (file.contains("-jit-amdgcn-"))
    return "the program's device code";
  size_t longest = 0;
  for (StringRef word : arguments) {
    if (word == path)
      return path.str();
    std::string start =
        (word.starts_with("-l") ? "lib" + word.drop_front(2).str() : sys::path::stem(word).str());
    if (start.size() > longest && file.starts_with(start) &&
        StringRef("-.").contains(file.substr(start.size(), 1)))
      std::tie(best, longest) = std::pair(word, start.size());
  }
  return best.str();
}

CommandInputs DeviceLink::findInputs() const {
  History &history = surroundings.history;
  Record flags, words = expandResponseFiles(history.arguments).words;
  if (auto output = find(words, "-o"); std::distance(output, words.end()) > 1)
    words.erase(output, output + 2);
  std::vector<std::pair<std::string, std::string>> files;
  for (auto [argument, source] : zip_equal(command.arguments, inputs.sources)) {
    if (argument.kind == ArgumentKind::Plain)
      flags.push_back(join(argument.words, " "));
    for (const LinkInputs::File &file : source.files)
      files.emplace_back(nameForUser(file.path, words), brief(file.contents));
  }
  return {{history, options.toolchain, pack(flags), "", flags}, files};
}

Error DeviceLink::prepare() {
  Refusal refusal{Counter::LinkOption, command.obstacle};
  refusal.add(Counter::LinkInput, inputs.obstacle);
  if (!inputs.hasDeviceBitcode)
    refusal.add(Counter::NoDeviceCode, "it has no bitcode to compile");
  if (inputs.triple.empty())
    refusal.add(Counter::LinkInput,
                "its bitcode is damaged, or for a target that kerf does not know: " + name);
  if (refusal)
    return decline(refusal);

  const Settings &settings = surroundings.settings;
  options.codegen = command.codegen;
  options.codegen.triple = inputs.triple;
  // After an error lld does the link and says it in its own words, which is enough for most users.
  options.quotesErrors = settings.explains;
  options.optimizesWhole = settings.optimizesWhole || command.codegen.optimizerLevel == 0;
  if (!command.optionForOptimizer.empty() && !std::exchange(options.optimizesWhole, true))
    note = "kerf: note: optimizing the whole module, as '" + command.optionForOptimizer +
           "' needs lld's own optimizer\n";
  return findLinkToolchain({.lld = lld, .optimizerOptions = command.optimizerOptions}, settings,
                           surroundings.cache)
      .moveInto(options.toolchain);
}

StepGraph DeviceLink::linkOrReplay() {
  digest = digestOf(command, inputs);
  Step step{.action = [this](StepContext &) { return linkAnew(); }};
  Key key = options.toolchain.key();
  key.add("link")
      .add(buildIdentity())
      .add(options.optimizesWhole ? "whole"
           : options.partsRegions ? "groups"
                                  : "");
  key.add(utostr(options.bucketSize)).add(digest).add(note);
  auto choose = [this](Entry &entry) {
    return firstKeyIf(inputs.areUntouched() &&
                      options.toolchain.obstacleToStandIns != failedTrial &&
                      isWorthStoring(entry.values.front().size(), compilation.instructions));
  };
  if (!command.hasSideOutputs)
    step.cache = {.hit = Counter::CommandHit, .keys = {key}, .choose = choose};
  explainCommand(step, topic("command"), "the link for " + command.codegen.cpu,
                 [this](const Step &) { return findInputs(); });
  return {step};
}

Expected<StepGraph> DeviceLink::linkAnew() {
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  runs.emplace(command, inputs, lld, *scratch);
  StepGraph graph;
  graph.add({.name = "resolve",
             .action = [this](StepContext &context) { return resolve(context.step.result); }});
  // The first link with a toolchain waits about as long for its probe as for the inputs.
  graph.add({.action = [this](StepContext &) {
    return probeToolchain(options.toolchain, options.codegen, surroundings.cache);
  }});
  graph.then("read", [this](StepContext &) { return read(); });
  compilation.addSteps(graph, name);
  graph.then("link", [this](StepContext &context) { return link(context.step.result); });
  return graph;
}

Error DeviceLink::resolve(Result &own) {
  if (Error error = refuseMostlyData(inputs, surroundings.journal))
    return error;
  Error error = runs->resolve(options.toolchain.dumpsText, compilation.visibilities);
  if (runs->result.status != 0)
    own = runs->result;
  return error;
}

Error DeviceLink::read() {
  std::string text = std::exchange(runs->text, "");
  if (text.empty())
    if (Error error = printModule(options.toolchain.clang, runs->module).moveInto(text))
      return fileError(name, toString(std::move(error)));
  // Each bucket hides the checksums that it has.
  hidden = hideWhereabouts(text, {.hidesChecksums = false});
  if (Error error = compilation.read({runs->module, name}, text, {.isLinked = true}))
    return error;
  Visibilities &visibilities = compilation.visibilities;
  for (const Symbol &symbol : compilation.index().symbols) {
    if (!StringRef(symbol.name).contains(placeholderStart) &&
        !symbol.name.starts_with(regionNameStart))
      continue;
    std::string real(symbol.name);
    hidden.inMessages.restore(real);
    for (StringRef suffix : {"", ".kd"})
      if (auto found = visibilities.find(real + suffix.str()); found != visibilities.end())
        visibilities[(symbol.name + suffix).str()] = Visibility(found->second);
  }
  return refuseMostlyData(compilation.index());
}

Error DeviceLink::link(Result &own) {
  for (std::string &warning : compilation.result.warnings) {
    hidden.inMessages.restore(warning);
    runs->warn(warning);
  }
  if (Error error = restoreObject(compilation.result.object, hidden))
    return error;
  if (Error error = runs->link(std::move(compilation.result.object)))
    return error;
  own = std::move(runs->result);
  own.err.insert(0, note + compilation.note());
  // lld opened the files later than the survey did. A second survey shows that it found the same
  // bytes, and the files' identities show that they were not changed and changed back.
  if (own.status == 0 && digestOf(command, LinkInputs::survey(command)) != digest)
    return decline(Counter::LinkInput, "an input changed during the link");
  return Error::success();
}

/// lld opens and overwrites its side files, but renames its output into place.
Error DeviceLink::deliver(StepContext &context) const {
  if (runs)
    for (const auto &[path, contents] : runs->sideFiles)
      if (Error error = context.outputs.write(path, contents, OutputFiles::Existing::Overwrite))
        return error;
  context.step.result.values = std::move(context.previous.values);
  return context.outputs.write(command.output, context.step.result.values.front(),
                               OutputFiles::Existing::ReplaceLink);
}

} // namespace

Step linkInBuckets(const LinkCommand &command, const LinkInputs &inputs,
                   std::vector<std::string> lld, const Surroundings &surroundings) {
  auto link = std::make_shared<DeviceLink>(command, inputs, std::move(lld), surroundings);
  return {.action = [link](StepContext &) { return link->plan(); },
          .architecture = command.codegen.cpu};
}

} // namespace kerf
