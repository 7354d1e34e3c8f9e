// Intel's old driver has `llvm-foreach` run a tool on each image. No flag replaces that program,
// and it keeps half a core busy while it waits. So kerf runs the driver's jobs, and does that one
// itself.
//
// The new driver has one job, `clang-linker-wrapper`, which runs the tools beside its own file. It
// is given a folder in which those are kerf's drop-ins, and the first of each works ahead.

#include "rewrite/SyclImages.h"

#include "driver/BundleUsers.h"
#include "process/RealTool.h"
#include "support/Environment.h"
#include "support/Path.h"
#include "sycl/cache/ImageSteps.h"

#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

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
  if (job.name() != "llvm-foreach")
    return std::nullopt;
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

class SyclLink {
public:
  SyclLink(const IcpxPlan &plan, std::string toolsFolder, const Scratch &scratch,
           const Surroundings &surroundings)
      : compilerFolder(plan.compilerFolder), toolsFolder(std::move(toolsFolder)), scratch(scratch),
        surroundings(surroundings) {
    for (const Step &step : drop_begin(plan.graph))
      jobs.push_back(step.job);
  }

  /// A job's step is rewritten only once it is due, since earlier ones write what it reads.
  Expected<StepGraph> rewrite(Job job, Result &own);

private:
  Expected<StepGraph> unroll(const Loop &loop, const sycl::ImageTool &tool) const;
  Error moveWrapper(Job &job) const;
  bool keepsIntelsImages(Result &own);
  std::string ownFolders() const {
    return compilerFolder + ":" + sys::path::parent_path(compilerFolder).str();
  }

  std::vector<Job> jobs;
  std::string compilerFolder, toolsFolder;
  const Scratch &scratch;
  Surroundings surroundings;
  /// The inputs are searched once, when the first post-link is due.
  std::optional<std::string> userOfBundles;
};

bool SyclLink::keepsIntelsImages(Result &own) {
  if (surroundings.settings.balancesImages || none_of(jobs, mayCompileAheadOfTime))
    return false;
  if (!userOfBundles && !userOfBundles.emplace(findUserOfBundles(jobs)).empty())
    own.choices.push_back("keeping Intel's images, because " + *userOfBundles +
                          " asks for the bundle of chosen kernels");
  return !userOfBundles->empty();
}

Expected<StepGraph> SyclLink::unroll(const Loop &loop, const sycl::ImageTool &tool) const {
  sycl::ImagePattern pattern{loop.command.vec(), loop.flags.at("--in-replace"),
                             loop.flags.at("--out-replace")};
  std::string &program = pattern.command.front();
  if (NamedTool named = surroundings.settings.tool(tool.variable);
      !named.program.empty() || isKerf(program))
    if (Error error = locateRealTool({tool.name}, named, "", ownFolders()).moveInto(program))
      return error;
  StringRef inputs = loop.flags.at("--in-file-list"), outputs = loop.flags.at("--out-file-list");
  if (Error error = readFile(inputs).takeError())
    return error;
  std::string list;
  StepGraph graph = sycl::stepsForImages(
      tool, pattern, linesOf(inputs), scratch.path(sys::path::stem(outputs) + "-"),
      "." + loop.flags.at("--out-ext"), surroundings.cache.isEnabled(), list);
  if (Error error = writeFile(outputs, list))
    return error;
  return graph;
}

Error SyclLink::moveWrapper(Job &job) const {
  std::string folder = scratch.path("tools"), wrapper = pathIn(folder, wrapperName);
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
  for_each(listFolder(compilerFolder), addLink);
  if (code)
    return fileError(folder, "cannot set up the linker wrapper: " + code.message());
  job.words.front() = wrapper;
  // Working ahead needs some cache.
  if (!surroundings.cache.isEnabled())
    job.variables = {"KERF_NO_CACHE=0", "KERF_CACHE_DIR=" + scratch.path("cache")};
  return Error::success();
}

/// A tool that the user has replaced, as with `-B`, stays the user's.
Expected<StepGraph> SyclLink::rewrite(Job job, Result &own) {
  std::string name = job.name().str();
  if (std::optional<Loop> loop = Loop::read(job, scratch.folder()))
    if (const auto *tool = sycl::imageToolNamed(sys::path::filename(loop->command.front())))
      return unroll(*loop, *tool);

  bool isOwn = sys::path::parent_path(job.words.front()) == compilerFolder;
  bool worksAhead = isOwn && name == wrapperName;
  if (Error error = worksAhead ? moveWrapper(job) : Error::success())
    return error;
  if (isOwn && name == postLinkName)
    job.words.front() = pathIn(toolsFolder, postLinkName);
  if ((name == postLinkName || name == wrapperName) && keepsIntelsImages(own))
    job.variables.emplace_back("KERF_SYCL_IMAGES=stock");
  // The drop-ins cannot learn from their parent, which is kerf, where the real tools are.
  StringRef users = variable("COMPILER_PATH");
  job.variables.insert(
      job.variables.end(),
      {("COMPILER_PATH=" + users + (users.empty() ? "" : ":") + ownFolders()).str(),
       syclLinkVariable + ("=" + (worksAhead ? scratch.folder() : "")),
       std::string(slotVariable) + "=1"});
  return StepGraph{{.job = std::move(job)}};
}

} // namespace

Expected<unsigned> compileImagesTogether(IcpxPlan &plan, const Scratch &scratch,
                                         const Surroundings &surroundings) {
  Expected<std::string> tools = findToolsFolder();
  if (!tools)
    return tools.takeError();
  auto link = std::make_shared<SyclLink>(plan, *tools, scratch, surroundings);
  unsigned jobs = 0;
  for (Step &step : drop_begin(plan.graph)) {
    if (step.action)
      continue;
    if (std::optional<Loop> loop = Loop::read(step.job, scratch.folder()))
      to_integer(loop->flags.lookup("--jobs"), jobs);
    step.action = [link, job = std::exchange(step.job, {})](StepContext &context) {
      return link->rewrite(job, context.step.result);
    };
  }
  return jobs;
}

} // namespace kerf
