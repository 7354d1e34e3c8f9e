// Intel's old driver has `llvm-foreach` run a tool on each image. No flag replaces that program,
// and it keeps half a core busy while it waits. So kerf runs the driver's jobs, and does that one
// itself.
//
// The new driver has one job, `clang-linker-wrapper`, which runs the tools beside its own file. It
// is given a folder in which those are kerf's drop-ins, and the first of each works ahead.

#include "driver/SyclLink.h"

#include "process/RealTool.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <set>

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

/// Returns whether the object refers to `get_kernel_bundle` for some kernels' ids, or by a
/// selector.
bool choosesBundles(StringRef object) {
  return any_of(drop_begin(split(object, "6detail22get_kernel_bundle_impl")), [](StringRef rest) {
    StringRef parameters = rest.split('\0').first;
    return parameters.contains("9kernel_id") || parameters.contains("St8function");
  });
}

/// Such a bundle has the whole images of those kernels, and a program may count on finding the rest
/// of their source there. Returns the first input that could, if the link compiles ahead of time.
std::string findUserOfBundles(ArrayRef<Job> jobs) {
  std::set<StringRef> inputs;
  bool isAheadOfTime = false;
  for (const Job &job : jobs) {
    for (StringRef word : job.words) {
      isAheadOfTime |= word.contains("spir64_x86_64") || word.contains("spir64_gen") ||
                       sys::path::filename(word) == wrapperName;
      word.consume_front("-input=");
      if (word.ends_with(".o") || word.ends_with(".a"))
        inputs.insert(word);
    }
  }
  for (StringRef path : isAheadOfTime ? inputs : std::set<StringRef>())
    if (auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
        file && choosesBundles((*file)->getBuffer()))
      return sys::path::filename(path).str();
  return "";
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
  Expected<ProcessResult> runWithDropIns(const Job &job, std::vector<std::string> variables) const;

  const SyclLinkOptions &options;
  ArrayRef<Job> jobs;
  std::string compilerFolder, toolsFolder;
};

/// The drop-ins cannot learn from their parent, which is kerf, where the real tools are.
Expected<ProcessResult> SyclLinker::runWithDropIns(const Job &job,
                                                   std::vector<std::string> variables) const {
  StringRef name = sys::path::filename(job.words.front());
  if ((name == postLinkName || name == wrapperName) && !sys::Process::GetEnv("KERF_SYCL_IMAGES")) {
    if (std::string user = findUserOfBundles(jobs); !user.empty()) {
      variables.emplace_back("KERF_SYCL_IMAGES=stock");
      options.timeline.choices.push_back("keeping Intel's images, because " + user +
                                         " asks for the bundle of chosen kernels");
    }
  }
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
  StringRef name = sys::path::filename(job.words.front());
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
    StringRef name = sys::path::filename(job.words.front());
    options.timeline.endPhase(job.isClang() ? "front end" : name);
    all.out += run->out;
    all.err += run->err;
    if (run->status == 0)
      continue;
    // The driver then prints the errors, and removes the outputs that it would.
    if (job.isClang())
      return make_error<Declined>("its compiler reports an error");
    if (run->hasDied || &job != &plan->jobs.back() || !name.starts_with("ld"))
      return makeError(name + " failed: " + StringRef(run->err).trim());
    all.err +=
        (sys::path::filename(command.front()) + ": error: linker command failed with exit code " +
         Twine(run->status) + " (use -v to see invocation)\n")
            .str();
    all.status = 1;
    break;
  }
  return all;
}

} // namespace kerf
