// The drop-in for lld and ld.lld. It takes over AMDGPU links of bitcode, and becomes the real lld
// for all else. A link that kerf takes over and cannot finish goes to the real lld too.

#include "driver/Glance.h"
#include "link/LinkToolchain.h"
#include "process/ProcessTable.h"
#include "process/RealTool.h"
#include "process/Start.h"
#include "rewrite/DeviceLink.h"
#include "rewrite/PlainCheck.h"
#include "settings/Settings.h"
#include "store/Totals.h"
#include "support/Environment.h"
#include "tools/Check.h"
#include "tools/Run.h"
#include "tools/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

/// Under `kerf COMPILER` the messages are the compiler's, so what kerf declines or does less well
/// is told only on request.
bool isQuiet(const Settings &settings) { return !settings.commandId.empty() && !settings.explains; }

/// A link's notes come before lld's messages.
StringRef withoutNotes(StringRef messages, const Settings &settings) {
  while (isQuiet(settings) && messages.starts_with("kerf: note: "))
    messages = messages.split('\n').second;
  return messages;
}

/// A driver gives its device link temporary names, so the history goes by the user's own command.
void nameLink(History &history, const Tool &tool, const LinkCommand &command) {
  history.output = command.output;
  history.arguments.assign(tool.rawArguments().begin(), tool.rawArguments().end());
  for (const Record &caller : findCallingCommands()) {
    // Neither this process's supervisor nor `kerf doctor` is a compiler's command.
    if (caller.size() < 2 || ArrayRef(caller).drop_front() == ArrayRef(history.arguments) ||
        caller[1] == "doctor")
      continue;
    SmallVector<const char *> words;
    for (const std::string &word : caller)
      words.push_back(word.c_str());
    std::string subject = glanceAt(words, tool.settings).subject;
    history.output = subject.empty() ? "a.out" : subject;
    history.arguments = caller;
    return;
  }
}

Error linkAsKerf(Tool &tool, const LinkCommand &command, const LinkInputs &inputs,
                 ArrayRef<std::string> realLink, Timeline &timeline) {
  if (variable("LLD_REPRODUCE").data())
    return decline(Counter::SideOutput, "LLD_REPRODUCE is set");
  Run run(tool, timeline, command.output);
  nameLink(run.history, tool, command);
  run.showProgress();
  StepGraph graph = {linkInBuckets(command, inputs, asElfLinker(realLink[0]), run.surroundings())};
  if (tool.settings.checks)
    checkAgainstLld(graph, command, realLink);
  Result result;
  Error error = handleErrors(execute(std::move(graph), run.options).moveInto(result),
                             [&](const StepFailed &failed) { result = failed.result; });
  run.conclude(/*isServed=*/!error);
  if (error)
    return exitIfCheckFailed(tool, std::move(error));

  // The messages come last, since lld would repeat them if the output cannot be written.
  if (!isQuiet(tool.settings))
    tool.noteUnreachableJobserver();
  print(result.out, withoutNotes(result.err, tool.settings));
  if (result.status != 0)
    tool.exit(result.status);
  if (command.output != "-" && sys::fs::is_regular_file(command.output))
    std::ignore = sys::fs::setPermissions(
        command.output, static_cast<sys::fs::perms>(sys::fs::all_all & ~sys::fs::getUmask()));
  tryToWriteReports(tool, timeline);
  return Error::success();
}

/// `realLink` is the command line with which lld does the link alone.
Error takeOver(Tool &tool, const LinkCommand &command, const LinkInputs &inputs,
               ArrayRef<std::string> realLink, Timeline &timeline) {
  if (Error error = tool.settings.check())
    return error;
  timeline.command = {identifyCommand(tool.settings.commandId), "link", command.output};
  tool.beginWork(inputs.nameOfModule(command), [&](const Refusal &refusal) {
    addToTotals(tool.settings, refusal.counter);
    if (refusal.counter == Counter::Failed || !isQuiet(tool.settings))
      errs() << "kerf: note: leaving this device link to lld: "
             << StringRef(refusal.reason).split('\n').first << '\n';
    noteUnchecked(tool.settings, command.output, "lld links it alone, as " + refusal.reason);
    tool.restoreSurroundings();
    tool.finish(replaceProcess(realLink));
  });
  if (Error error = linkAsKerf(tool, command, inputs, realLink, timeline))
    tool.fallBack(Refusal::of(std::move(error)));
  return Error::success();
}

} // namespace

Error runLld(Tool &tool) {
  Timeline timeline;
  bool isGeneric = !sys::path::filename(tool.invokedAs()).starts_with("ld.lld");
  // Finding the real lld adds to the variable that this reads.
  bool isNested = isCalledByRealTool();
  Expected<std::string> lld = findRealTool(
      {isGeneric ? "lld" : "ld.lld", isGeneric ? "ld.lld" : "lld"}, tool.settings.tool("KERF_LLD"));
  if (!lld)
    return lld.takeError();

  std::vector<std::string> arguments(tool.rawArguments().begin(), tool.rawArguments().end());
  bool namesFlavor = arguments.size() >= 2 && arguments[0] == "-flavor";
  bool isElf = namesFlavor ? arguments[1] == "gnu" : !isGeneric;
  LinkCommand command = LinkCommand::parse(ArrayRef(arguments).drop_front(namesFlavor ? 2 : 0));
  std::vector<std::string> words = isElf && !namesFlavor ? asElfLinker(*lld) : std::vector{*lld};
  append_range(words, arguments);
  if (isElf && !isNested && !tool.settings.isDisabled &&
      (command.emulation.empty() || command.emulation == "elf64_amdgpu"))
    if (LinkInputs inputs = LinkInputs::survey(command); inputs.hasDeviceCode)
      return takeOver(tool, command, inputs, words, timeline);
  return replaceProcess(words);
}

} // namespace kerf
