// The drop-in for lld and ld.lld. It takes over AMDGPU links of bitcode, and becomes the real lld
// for all else.

#include "link/DeviceLink.h"
#include "tools/RealTool.h"
#include "tools/Settings.h"
#include "tools/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {
namespace {

Error writeOutcome(const LinkOutcome &outcome, const std::string &path, OutputFiles &output) {
  for (const auto &[sidePath, contents] : outcome.sideFiles)
    if (Error error = output.write(sidePath, contents))
      return error;
  if (Error error = output.write(path, outcome.result.output))
    return error;
  if (Error error = output.commit())
    return error;
  if (path != "-" && sys::fs::is_regular_file(path))
    std::ignore = sys::fs::setPermissions(
        path, static_cast<sys::fs::perms>(sys::fs::all_all & ~sys::fs::getUmask()));
  return Error::success();
}

Error linkAsKerf(Tool &tool, const LinkCommand &command, const LinkInputs &inputs,
                 const std::string &lld, Timeline &timeline) {
  if (sys::Process::GetEnv("LLD_REPRODUCE"))
    return make_error<NotServed>("LLD_REPRODUCE is set");
  Expected<Settings> settings = Settings::fromEnvironment();
  if (!settings)
    return settings.takeError();
  tool.beginWork(inputs.nameOfModule(command));

  Cache cache(settings->cacheOptions(tool));
  DeviceLinkOptions options{asElfLinker(lld), KERF_LLD_VENDOR,
                            settings->compileOptions(tool, command.output)};
  options.compile.optimization = settings->linkOptimization;
  Expected<LinkOutcome> outcome = linkDeviceCode(command, inputs, options, cache, timeline);
  cache.trim();
  if (!outcome)
    return outcome.takeError();
  tool.noteUnreachableJobserver();
  outs() << outcome->result.out;
  errs() << outcome->result.err;
  if (outcome->status != 0)
    tool.exit(outcome->status);
  if (Error error = settings->writeReports(timeline, tool.output()))
    return error;
  return writeOutcome(*outcome, command.output, tool.output());
}

} // namespace

Error runLld(Tool &tool) {
  Timeline timeline;
  bool isGeneric = !sys::path::filename(tool.invokedAs()).starts_with("ld.lld");
  Expected<std::string> lld =
      findRealTool({isGeneric ? "lld" : "ld.lld", isGeneric ? "ld.lld" : "lld"}, "KERF_LLD");
  if (!lld)
    return lld.takeError();

  ArrayRef<const char *> arguments = tool.rawArguments();
  bool namesFlavor = arguments.size() >= 2 && StringRef(arguments[0]) == "-flavor";
  bool isElf = namesFlavor ? StringRef(arguments[1]) == "gnu" : !isGeneric;
  LinkCommand command = LinkCommand::parse(arguments.drop_front(namesFlavor ? 2 : 0));
  if (isElf && !isCalledByRealTool() &&
      (command.emulation.empty() || command.emulation == "elf64_amdgpu")) {
    LinkInputs inputs = LinkInputs::survey(command);
    if (inputs.hasDeviceCode) {
      Error error = linkAsKerf(tool, command, inputs, *lld, timeline);
      if (!error.isA<NotServed>())
        return error;
      errs() << "kerf: note: leaving this device link to lld: " << toString(std::move(error))
             << '\n';
    }
  }

  std::vector<std::string> words = isElf && !namesFlavor ? asElfLinker(*lld) : std::vector{*lld};
  append_range(words, arguments);
  return replaceProcess(words);
}

} // namespace kerf
