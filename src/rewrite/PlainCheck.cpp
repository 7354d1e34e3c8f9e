// KERF_CHECK puts the plain command beside kerf's, and a comparison before any output appears:
//
//   the driver's jobs, into a folder of their own -> kerf's steps -> compare
//   kerf's link -> lld's, into a folder of its own -> compare
//
// The jobs are those of the plan that kerf has read, so both sides have the same unit id.

#include "rewrite/PlainCheck.h"

#include "check/Comparison.h"
#include "process/RealTool.h"
#include "support/Environment.h"
#include "support/Path.h"
#include "support/Words.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

struct Output {
  std::string name;
  /// These are the bytes of the two sides, or the paths that will have them.
  std::string plain, kerfs;
};

/// What the plain command says, kerf's side says too.
Error runQuietly(StepContext &context, const Job &job) {
  Expected<ProcessResult> run = context.run(job);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return makeError("the plain command's " + job.name() +
                     " failed: " + StringRef(run->err).trim());
  return Error::success();
}

/// `printed` is what kerf's side has said.
Error conclude(ArrayRef<Output> outputs, const Entry &printed, Result &own) {
  bool isWorse = false;
  for (const Output &output : outputs) {
    Comparison comparison = compareKernels(output.plain, output.kerfs);
    for (const std::string &line : comparison.lines)
      own.err += checkLine(output.name, line);
    isWorse |= comparison.isWorse;
  }
  if (!isWorse)
    return Error::success();
  std::vector<std::string> names;
  append_range(names, map_range(outputs, std::mem_fn(&Output::name)));
  return make_error<CheckFailed>(Entry{.out = printed.out, .err = printed.err + own.err}, names);
}

/// Returns the plan's jobs, with all that they make in `folder`. Fills `outputs` with paths.
StepGraph movedInto(const std::string &folder, const StepGraph &plan, const Scratch &scratch,
                    std::vector<Output> &outputs) {
  StepGraph steps;
  StringRef compilerFolder;
  for (const Step &given : plan) {
    Step step{.in = given.in, .out = given.out, .job = given.job};
    Job &job = step.job;
    if (job.words.empty() || job.output().empty())
      continue;
    for (std::vector<std::string> *words : {&job.words, &step.in, &step.out})
      for (std::string &word : *words)
        word = replaced(word, scratch.folder(), folder);
    if (StringRef staged = given.job.output(); !staged.contains(scratch.folder())) {
      // A linker may record the file's name.
      StringRef name = sys::path::filename(staged), hidden = sys::path::parent_path(staged);
      job.setOutput(step.out.emplace_back(pathIn(folder, Twine(steps.size()) + "/" + name)));
      // Only a device is not staged, and it cannot be read back.
      if (fs::get_file_type(staged) != fs::file_type::character_file)
        outputs.push_back(
            {pathIn(sys::path::parent_path(hidden), name), step.out.back(), staged.str()});
    }

    // The user's own paths may lead to the drop-ins, which then have to find the real tools.
    job.variables = {"KERF_DISABLE=1"};
    if (job.isClang())
      compilerFolder = sys::path::parent_path(given.job.words.front());
    else if (isKerf(job.words.front()))
      job.variables.push_back("PATH=" + withFirstFolder("PATH", compilerFolder));
    step.action = [](StepContext &context) {
      for (const std::string &path : context.step.out)
        std::ignore = fs::create_directories(sys::path::parent_path(path));
      return runQuietly(context, context.step.job);
    };
    steps.add(std::move(step));
  }
  return steps;
}

Action running(StepGraph steps) {
  return [steps = std::move(steps)](StepContext &) mutable { return std::move(steps); };
}

} // namespace

std::string checkLine(StringRef subject, const Twine &text) {
  return ("kerf: check: " + subject + (subject.empty() ? "" : ": ") + text + "\n").str();
}

void checkAgainstPlan(StepGraph &graph, const StepGraph &plan, const Scratch &scratch,
                      StringRef subject) {
  // The comparison takes in the command's device links, so their drop-in need not make its own.
  setVariable("KERF_CHECK", "0");
  std::vector<Output> outputs;
  StepGraph plain = movedInto(scratch.path("plain"), plan, scratch, outputs);
  bool endsInBitcode = none_of(plan, [](const Step &step) {
    return step.job.isLinker() || (step.job.isForDevice() && !step.job.has("-emit-llvm-bc"));
  });
  if (endsInBitcode || outputs.empty()) {
    graph.add({}).result.err = checkLine(
        subject,
        endsInBitcode
            ? "nothing to compare: its device code is bitcode, which is checked at its link"
            : "nothing to compare: its output is not a file");
    return;
  }

  // A job may write more than its output, such as a linker's map. Those of kerf's side come later,
  // and so are the ones that stay.
  StepGraph own = std::exchange(graph, {});
  graph.then("check", running(std::move(plain)));
  graph.then(running(std::move(own)));
  graph.then([outputs](StepContext &context) mutable -> Error {
    for (Output &output : outputs)
      for (std::string *side : {&output.plain, &output.kerfs})
        if (Error error = readFile(*side).moveInto(*side))
          return error;
    return conclude(outputs, context.previous, context.step.result);
  });
}

void checkAgainstLld(StepGraph &graph, const LinkCommand &command, ArrayRef<std::string> realLink) {
  // lld comes second, since only a link that kerf has served is known to have no pipe as an input.
  graph.then("check", [&command, job = Job{realLink.vec()}](StepContext &context) mutable -> Error {
    std::unique_ptr<Scratch> scratch;
    if (Error error = Scratch::create().moveInto(scratch))
      return error;
    job.words.insert(job.words.end(), {"-o", scratch->path("linked")});
    if (command.hasSideOutputs)
      job.words.insert(job.words.end(),
                       {"-Map=" + scratch->path("map"), "--time-trace=" + scratch->path("trace")});
    Output output{.name = command.output, .kerfs = std::move(context.previous.values.front())};
    if (Error error = runQuietly(context, job))
      return error;
    if (Error error = scratch->read("linked").moveInto(output.plain))
      return error;
    return conclude(output, context.previous, context.step.result);
  });
}

} // namespace kerf
