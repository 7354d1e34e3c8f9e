// Intel's old driver has `llvm-foreach` run a tool on each image. No flag replaces that program,
// and it keeps half a core busy while it waits. So kerf runs the driver's jobs, and does that one
// itself.
//
// The new driver has one job, `clang-linker-wrapper`, which runs the tools beside its own file. It
// is given a folder in which those are kerf's drop-ins, and the first of each works ahead.

#include "driver/SyclLink.h"

#include "driver/BundleUsers.h"
#include "driver/StagedOutputs.h"
#include "process/RealTool.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

constexpr StringLiteral wrapperName = "clang-linker-wrapper", postLinkName = "sycl-post-link";

/// What `llvm-foreach` is asked, if that is to make one file of each file in a list.
struct Loop {
  StringMap<std::string> flags;
  ArrayRef<std::string> command;

  static std::optional<Loop> read(const Job &job, StringRef scratch);
};

std::optional<Loop> Loop::read(const Job &job, StringRef scratch) {
  constexpr StringLiteral required[] = {"--in-file-list", "--in-replace", "--out-file-list",
                                        "--out-replace", "--out-ext"};
  ArrayRef<std::string> words = ArrayRef(job.words).drop_front();
  Loop loop;
  for (; !words.empty() && words.front() != "--"; words = words.drop_front()) {
    auto [name, value] = StringRef(words.front()).split('=');
    // The user wants to keep the files if they go to another folder.
    bool isKnown = is_contained(required, name) || name == "--jobs" ||
                   (name == "--out-dir" && value.starts_with(scratch));
    if (!isKnown || !loop.flags.try_emplace(name, value).second)
      return std::nullopt;
  }
  if (words.size() < 2 ||
      !all_of(required, [&](StringRef name) { return loop.flags.contains(name); }))
    return std::nullopt;
  loop.command = words.drop_front();
  return loop;
}

/// The new driver's job does not show its targets.
bool mayCompileAheadOfTime(const Job &job) {
  return job.name() == wrapperName || any_of(job.words, [](StringRef word) {
           return word.contains("spir64_x86_64") || word.contains("spir64_gen");
         });
}

class SyclLinker {
public:
  SyclLinker(const SyclLinkOptions &options, const DriverPlan &plan, std::string toolsFolder)
      : options(options), jobs(plan.jobs), compilerFolder(plan.installedFolder),
        toolsFolder(std::move(toolsFolder)) {}

  Expected<ProcessResult> run(Job job);

private:
  Expected<ProcessResult> runLoop(const Loop &loop, const sycl::ImageTool &tool);
  Expected<ProcessResult> runWrapper(Job job);
  Expected<ProcessResult> runWithDropIns(const Job &job, std::vector<std::string> variables);
  bool keepsIntelsImages();

  const SyclLinkOptions &options;
  ArrayRef<Job> jobs;
  std::string compilerFolder, toolsFolder;
  /// The inputs are searched once, when the first post-link is due.
  std::optional<std::string> userOfBundles;
};

bool SyclLinker::keepsIntelsImages() {
  if (sys::Process::GetEnv("KERF_SYCL_IMAGES") || none_of(jobs, mayCompileAheadOfTime))
    return false;
  if (!userOfBundles && !userOfBundles.emplace(findUserOfBundles(jobs)).empty())
    options.timeline.choices.push_back("keeping Intel's images, because " + *userOfBundles +
                                       " asks for the bundle of chosen kernels");
  return !userOfBundles->empty();
}

/// The drop-ins cannot learn from their parent, which is kerf, where the real tools are.
Expected<ProcessResult> SyclLinker::runWithDropIns(const Job &job,
                                                   std::vector<std::string> variables) {
  if ((job.name() == postLinkName || job.name() == wrapperName) && keepsIntelsImages())
    variables.emplace_back("KERF_SYCL_IMAGES=stock");
  std::string users = sys::Process::GetEnv("COMPILER_PATH").value_or("");
  variables.push_back("COMPILER_PATH=" + users + (users.empty() ? "" : ":") + compilerFolder + ":" +
                      sys::path::parent_path(compilerFolder).str());
  return runProgram(job.words, {.listsLibraries = false, .variables = std::move(variables)});
}

Expected<ProcessResult> SyclLinker::runLoop(const Loop &loop, const sycl::ImageTool &tool) {
  std::string program = loop.command.front();
  if (sys::Process::GetEnv(tool.variable) || isKerf(program)) {
    std::string folders = compilerFolder + ":" + sys::path::parent_path(compilerFolder).str();
    if (Error error = locateRealTool({tool.name}, tool.variable, "", folders).moveInto(program))
      return error;
  }
  Expected<std::string> list = readFile(loop.flags.at("--in-file-list"));
  if (!list)
    return list.takeError();
  SmallVector<StringRef> inputs;
  SplitString(*list, inputs, "\n");

  StringRef outputList = loop.flags.at("--out-file-list");
  std::vector<std::vector<std::string>> commands;
  std::string outputs;
  for (auto [number, input] : enumerate(inputs)) {
    std::string output = options.scratch.path(sys::path::stem(outputList) + "-" + Twine(number) +
                                              "." + loop.flags.at("--out-ext"));
    outputs += output + "\n";
    std::vector<std::string> &words = commands.emplace_back(1, program);
    for (StringRef word : loop.command.drop_front())
      words.push_back(join(split(join(split(word, loop.flags.at("--in-replace")), input),
                                 loop.flags.at("--out-replace")),
                           output));
  }
  if (Error error = writeToOutput(outputList, [&](raw_ostream &stream) {
        stream << outputs;
        return Error::success();
      }))
    return error;
  // The user has given this number to the driver.
  unsigned threads = 0;
  if (!to_integer(loop.flags.lookup("--jobs"), threads))
    threads = options.threads;
  return sycl::runBatch(tool, commands, {options.cache, threads, options.slots()});
}

Expected<ProcessResult> SyclLinker::runWrapper(Job job) {
  std::string folder = options.scratch.path("tools"), wrapper = pathIn(folder, wrapperName);
  std::error_code code = fs::create_directory(folder);
  // The wrapper would follow a symbolic link to itself.
  if (!code && fs::create_hard_link(job.words.front(), wrapper) &&
      !(code = fs::copy_file(job.words.front(), wrapper)))
    code = fs::setPermissions(wrapper, fs::owner_all);
  auto addLink = [&](StringRef path) {
    if (std::string link = pathIn(folder, sys::path::filename(path)); !code && !fs::exists(link))
      code = fs::create_link(path, link);
  };
  for (StringRef name : {"sycl-post-link", "llvm-spirv", "opencl-aot", "ocloc"})
    addLink(pathIn(toolsFolder, name));
  for (fs::directory_iterator entry(compilerFolder, code), end; !code && entry != end;) {
    addLink(entry->path());
    if (!code)
      entry.increment(code);
  }
  if (code)
    return fileError(folder, "cannot set up the linker wrapper: " + code.message());

  job.words.front() = wrapper;
  std::vector<std::string> variables = {syclLinkVariable + ("=" + options.scratch.folder())};
  // Working ahead needs some cache.
  if (!options.cache.isEnabled())
    variables.insert(variables.end(),
                     {"KERF_NO_CACHE=0", "KERF_CACHE_DIR=" + options.scratch.path("cache")});
  return runWithDropIns(job, std::move(variables));
}

/// A tool that the user has replaced, as with `-B`, stays the user's.
Expected<ProcessResult> SyclLinker::run(Job job) {
  StringRef name = job.name();
  bool isOwn = sys::path::parent_path(job.words.front()) == compilerFolder;
  if (name == wrapperName && isOwn)
    return runWrapper(std::move(job));
  if (name == "llvm-foreach")
    if (std::optional<Loop> loop = Loop::read(job, options.scratch.folder()))
      if (const auto *tool = sycl::imageToolNamed(sys::path::filename(loop->command.front())))
        return runLoop(*loop, *tool);
  if (name == postLinkName && isOwn)
    job.words.front() = pathIn(toolsFolder, postLinkName);
  return runWithDropIns(job, {syclLinkVariable + std::string("=")});
}

/// The driver has made folders for its temporary files, and has removed them again.
Error restoreFolders(ArrayRef<Job> jobs, StringRef scratch) {
  for (const Job &job : jobs)
    for (StringRef word : job.words)
      for (StringRef rest : drop_begin(split(word, scratch)))
        if (auto [folder, file] = rest.split(',').first.rsplit('/'); !file.empty())
          if (std::error_code code = fs::create_directories(scratch + folder))
            return fileError((scratch + folder).str(), "cannot create: " + code.message());
  return Error::success();
}

/// The driver itself writes some of the linker's inputs, such as the script for
/// `-flink-huge-device-code`, but not when it only lists its jobs.
bool linksFileOfDriver(ArrayRef<Job> jobs, StringRef scratch) {
  auto comesFromNoJob = [&](StringRef path) {
    return path.starts_with(scratch) && none_of(jobs.drop_back(), [&](const Job &earlier) {
             return any_of(earlier.words, [&](StringRef word) { return word.contains(path); });
           });
  };
  return jobs.back().isLinker() && any_of(jobs.back().words, comesFromNoJob);
}

} // namespace

Expected<ProcessResult> runSyclLink(ArrayRef<std::string> command, const SyclLinkOptions &options) {
  Expected<std::string> tools = findToolsFolder();
  if (!tools)
    return tools.takeError();
  Expected<DriverPlan> plan = listJobs(command, options.scratch, options.isOnTerminal);
  if (!plan)
    return plan.takeError();
  if (plan->jobs.empty() || plan->installedFolder.empty())
    return make_error<Declined>("its driver lists no jobs");
  if (linksFileOfDriver(plan->jobs, options.scratch.folder()))
    return make_error<Declined>("its driver writes a file that no job does");
  StagedOutputs outputs(options.journal);
  if (Error error = outputs.redirect(plan->jobs, options.scratch))
    return error;
  if (Error error = restoreFolders(plan->jobs, options.scratch.folder()))
    return error;
  options.timeline.endPhase("driver");

  ProcessResult all{.out = plan->out};
  // The driver also lists the programs that it has asked about the inputs.
  for (StringRef line : split(plan->err, '\n'))
    if (!line.empty() && !line.starts_with("\"") && !line.starts_with("Intel(R) oneAPI"))
      (all.err += line) += '\n';
  SyclLinker linker(options, *plan, *tools);
  for (const Job &job : plan->jobs) {
    Expected<ProcessResult> run = linker.run(job);
    if (!run)
      return run;
    if (run->status != 0)
      return makeError(job.name() + " failed: " + StringRef(run->err).trim());
    options.timeline.endPhase(job.isClang() ? "front end" : job.name());
    all.out += run->out;
    all.err += run->err;
  }
  if (Error error = outputs.commit(all))
    return error;
  return all;
}

} // namespace kerf
