// kerf report

#include "report/BuildReport.h"
#include "report/Formats.h"
#include "report/SplitReport.h"
#include "report/Ties.h"
#include "settings/Settings.h"
#include "steps/StatsFile.h"
#include "support/Files.h"
#include "tools/PlanFlags.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

struct ReportFlags {
  cl::opt<std::string> input{
      cl::Positional,
      cl::desc("<input: bitcode, text, - for stdin, or a build's KERF_STATS folder>")};
  cl::opt<std::string> output{"o", cl::value_desc("file"),
                              cl::desc("The report: a .html, .json or .dot file")};
  cl::opt<std::string> stats{"stats", cl::value_desc("file"),
                             cl::desc("Add the timeline of the link that wrote this")};
  PlanFlags plan{partsToExplain};

  std::string extension() const { return sys::path::extension(output).lower(); }
  /// Returns the folder of a build's stats, or an empty string if the report is of something else.
  std::string buildFolder() const {
    for (const cl::opt<std::string> *path : {&input, &stats})
      if (sys::fs::is_directory(*path))
        return *path;
    return "";
  }
  bool wantsDot() const { return is_contained({".dot", ".gv"}, extension()); }
};

Error checkFlags(const ReportFlags &flags, const Settings &settings) {
  bool isOfBuild = !flags.buildFolder().empty();
  if (isOfBuild && ((!flags.input.empty() && !flags.stats.empty()) || flags.wantsDot()))
    return fileError(flags.buildFolder(),
                     "the report of a build takes no other input, and is text, .html or .json");
  if (flags.output.empty())
    return isOfBuild ? Error::success() : makeError("give -o, with a .html, .json or .dot file");
  if (!flags.wantsDot() && !is_contained({".html", ".htm", ".json"}, flags.extension()))
    return fileError(flags.output, "the report's name must end in .html, .json or .dot");
  if (flags.wantsDot() && !flags.stats.empty())
    return fileError(flags.output, "a DOT file has no timeline; use .html or .json with --stats");
  if (flags.wantsDot() && flags.plan.linkPolicy())
    return fileError(flags.output, "a DOT file shows only parts and images; use .html or .json");
  if (flags.input.empty() && flags.stats.empty())
    return makeError("give a module, or a link's --stats file, or both");
  return flags.plan.check(settings);
}

Error addLink(const std::string &path, json::Object &report) {
  Expected<Timeline> timeline = loadStats(path);
  if (!timeline)
    return timeline.takeError();
  report["link"] = describeLink(*timeline);
  report["ties"] = describeTies(timeline->tasks);
  return Error::success();
}

Expected<std::vector<Timeline>> loadBuild(const std::string &folder) {
  std::vector<std::string> files = listFolder(folder);
  erase_if(files, [](StringRef file) { return sys::path::extension(file) != ".json"; });
  if (files.empty())
    return fileError(folder, "it has no stats; build with KERF_STATS set to this folder");
  std::vector<Timeline> commands(files.size());
  for (auto [file, command] : zip_equal(files, commands))
    if (Error error = loadStats(file).moveInto(command))
      return error;
  return commands;
}

Error writeFile(Tool &tool, const ReportFlags &flags, json::Object report) {
  return tool.output().write(flags.output, [&](raw_ostream &stream) {
    if (flags.extension() == ".json")
      stream << json::Value(std::move(report)) << '\n';
    else
      writePage(std::move(report), stream);
  });
}

Error writeBuildReport(Tool &tool, const ReportFlags &flags) {
  Expected<std::vector<Timeline>> commands = loadBuild(flags.buildFolder());
  if (!commands)
    return commands.takeError();
  if (!flags.output.empty())
    return writeFile(
        tool, flags,
        json::Object{{"version", reportFormatVersion}, {"build", describeBuild(*commands)}});
  writeBuildSummary(*commands, outs());
  return Error::success();
}

Error writeReport(Tool &tool, const ReportFlags &flags) {
  json::Object report{{"version", reportFormatVersion}};
  if (!flags.stats.empty())
    if (Error error = addLink(flags.stats, report))
      return error;

  if (!flags.input.empty()) {
    SplitOptions options = flags.plan.options(tool);
    Expected<Input &> input = flags.plan.load(tool, flags.input, options);
    if (!input)
      return input.takeError();
    if (std::optional<Policy> policy = flags.plan.linkPolicy()) {
      report["ties"] = describeTies(findPieces(*input->program, *input->target, *policy));
    } else {
      Expected<Split> split = flags.plan.plan(*input, options);
      if (!split)
        return split.takeError();
      if (flags.wantsDot())
        return tool.output().write(
            flags.output, [&](raw_ostream &stream) { writeDot(input->index(), *split, stream); });
      report["split"] = describeSplit(*input, *split, flags.plan.mode(), flags.plan.parts());
    }
  }
  return writeFile(tool, flags, std::move(report));
}

} // namespace

Error runReport(Tool &tool) {
  ReportFlags flags;
  tool.parseFlags("Shows how a module splits, and where a build's or a link's time went.\n");
  if (Error error = checkFlags(flags, tool.settings))
    return error;
  tool.beginWork(flags.input.empty() ? flags.stats : flags.input);
  if (Error error = (flags.buildFolder().empty() ? writeReport : writeBuildReport)(tool, flags))
    return error;
  return tool.output().commit();
}

} // namespace kerf
