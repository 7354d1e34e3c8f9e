// The drop-in for lld and ld.lld. It takes over AMDGPU links of bitcode, and becomes the real lld
// for all else. A link that kerf takes over and cannot finish goes to the real lld too.

#include "link/DeviceLink.h"
#include "process/ProcessTable.h"
#include "process/RealTool.h"
#include "process/Start.h"
#include "tools/Settings.h"
#include "tools/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {
namespace {

/// lld opens and overwrites its side files, but renames its output into place.
Error writeOutcome(const LinkOutcome &outcome, const std::string &path, OutputFiles &output) {
  for (const auto &[sidePath, contents] : outcome.sideFiles)
    if (Error error = output.write(sidePath, contents, OutputFiles::Existing::Overwrite))
      return error;
  if (Error error = output.write(path, outcome.result.output, OutputFiles::Existing::ReplaceLink))
    return error;
  if (Error error = output.commit())
    return error;
  if (path != "-" && sys::fs::is_regular_file(path))
    std::ignore = sys::fs::setPermissions(
        path, static_cast<sys::fs::perms>(sys::fs::all_all & ~sys::fs::getUmask()));
  return Error::success();
}

/// The link is done by now, and a report about it is no reason to fail or repeat it.
void writeReports(Tool &tool, const Settings &settings, const Timeline &timeline) {
  Error error = settings.writeReports(timeline, tool);
  if (!error)
    error = tool.output().commit();
  if (error)
    warn(tool.warnings(), toString(std::move(error)));
}

/// Under `kerf COMPILER` the messages are the compiler's, so what kerf declines or does less well
/// is told only on request.
bool isQuiet(const Settings &settings) {
  return sys::Process::GetEnv(commandVariable) && !settings.explains;
}

/// A link's notes come before lld's messages.
StringRef withoutNotes(StringRef messages) {
  while (messages.starts_with("kerf: note: "))
    messages = messages.split('\n').second;
  return messages;
}

Error linkAsKerf(Tool &tool, const LinkCommand &command, const LinkInputs &inputs,
                 const std::string &lld, const Settings &settings, Timeline &timeline) {
  if (sys::Process::GetEnv("LLD_REPRODUCE"))
    return make_error<NotServed>("LLD_REPRODUCE is set");
  Cache cache(settings.cacheOptions(tool));
  DeviceLinkOptions options{asElfLinker(lld), settings.compileOptions()};
  options.compile.optimization = settings.linkOptimization;
  // After an error lld does the link and says it in its own words, which is enough for most users.
  options.compile.quotesErrors = settings.explains;
  Services services = settings.services(tool, command.output, cache, timeline);
  Expected<LinkOutcome> outcome = linkDeviceCode(command, inputs, options, services);
  cache.trim();
  if (!outcome)
    return outcome.takeError();
  // The messages come last, since lld would repeat them if the output cannot be written.
  if (outcome->status == 0)
    if (Error error = writeOutcome(*outcome, command.output, tool.output()))
      return error;
  if (!isQuiet(settings))
    tool.noteUnreachableJobserver();
  outs() << outcome->result.out;
  StringRef messages = outcome->result.err;
  errs() << (isQuiet(settings) ? withoutNotes(messages) : messages);
  if (outcome->status != 0)
    tool.exit(outcome->status);
  timeline.setArchitecture(command.codegen.cpu);
  writeReports(tool, settings, timeline);
  return Error::success();
}

/// `realLink` is the command line with which lld does the link alone.
Error takeOver(Tool &tool, const LinkCommand &command, const LinkInputs &inputs,
               ArrayRef<std::string> realLink, Timeline &timeline) {
  Expected<Settings> settings = Settings::fromEnvironment();
  if (!settings)
    return settings.takeError();
  const std::string &lld = realLink.front();
  timeline.command = {identifyCommand(), "link", command.output};
  tool.beginWork(inputs.nameOfModule(command), [&](StringRef reason) {
    if (!reason.empty())
      errs() << "kerf: note: leaving this device link to lld: " << reason.split('\n').first << '\n';
    tool.restoreSurroundings();
    tool.finish(replaceProcess(realLink));
  });

  Error error = linkAsKerf(tool, command, inputs, lld, *settings, timeline);
  if (!error)
    return error;
  bool isUntold = error.isA<NotServed>() && isQuiet(*settings);
  std::string reason = toString(std::move(error));
  tool.fallBack(isUntold ? "" : reason);
}

} // namespace

Error runLld(Tool &tool) {
  Timeline timeline;
  bool isGeneric = !sys::path::filename(tool.invokedAs()).starts_with("ld.lld");
  // Finding the real lld adds to the variable that this reads.
  bool isNested = isCalledByRealTool();
  Expected<std::string> lld =
      findRealTool({isGeneric ? "lld" : "ld.lld", isGeneric ? "ld.lld" : "lld"}, "KERF_LLD");
  if (!lld)
    return lld.takeError();

  ArrayRef<const char *> arguments = tool.rawArguments();
  bool namesFlavor = arguments.size() >= 2 && StringRef(arguments[0]) == "-flavor";
  bool isElf = namesFlavor ? StringRef(arguments[1]) == "gnu" : !isGeneric;
  LinkCommand command = LinkCommand::parse(arguments.drop_front(namesFlavor ? 2 : 0));
  std::vector<std::string> words = isElf && !namesFlavor ? asElfLinker(*lld) : std::vector{*lld};
  append_range(words, arguments);
  if (isElf && !isNested && (command.emulation.empty() || command.emulation == "elf64_amdgpu"))
    if (LinkInputs inputs = LinkInputs::survey(command); inputs.hasDeviceCode)
      return takeOver(tool, command, inputs, words, timeline);
  return replaceProcess(words);
}

} // namespace kerf
