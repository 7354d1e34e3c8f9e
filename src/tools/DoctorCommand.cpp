// `kerf doctor` tries the cache, the server and a compiler. Given no compiler, it lists the
// toolchains on this machine, and says whether kerf can serve each.

#include "link/LinkToolchain.h"
#include "process/Process.h"
#include "process/RealTool.h"
#include "settings/Settings.h"
#include "support/Environment.h"
#include "support/Path.h"
#include "sycl/Toolchain.h"
#include "toolchain/Probe.h"
#include "tools/Tool.h"
#include "tools/Trials.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace kerf {
namespace {

/// Runs `program` with `flag`, and returns what `pattern` captures in its answer, or "".
std::string ask(const std::string &program, const std::string &flag, StringRef pattern) {
  std::optional<ProcessResult> run = expectedToOptional(runProgram({program, flag}, {}));
  std::string text = run ? run->out + run->err : "";
  SmallVector<StringRef> captures;
  return Regex(pattern, Regex::Newline).match(text, &captures) ? captures[1].trim().str() : "";
}

/// Searches PATH and the vendors' usual folders. A program with several names is listed once.
std::vector<std::string> findPrograms(StringRef namePattern) {
  auto home = [](StringRef name, StringRef usual) {
    return variable(name).empty() ? usual : variable(name);
  };
  std::string folders = (variable("PATH") + ":" + home("ROCM_PATH", "/opt/rocm") + "/llvm/bin:" +
                         home("ONEAPI_ROOT", "/opt/intel/oneapi") + "/compiler/latest/bin")
                            .str();
  Regex wanted(namePattern);
  StringSet<> seen;
  std::vector<std::string> programs;
  for (StringRef folder : split(folders, ':'))
    for (const std::string &path : listFolder(folder))
      if (wanted.match(sys::path::filename(path)) && sys::fs::can_execute(path) &&
          seen.insert(realPath(path)).second)
        programs.push_back(path);
  return programs;
}

void printVerdict(StringRef path, const Twine &version, Error obstacle, StringRef usage) {
  outs() << "  " << path << "\n    " << version << "\n    ";
  if (obstacle)
    outs() << "not served: " << toString(std::move(obstacle)) << '\n';
  else
    outs() << "served: " << usage << '\n';
}

/// Asks what the drop-in would ask if this compiler called it, for a common processor.
Expected<Toolchain> findToolchainOf(const std::string &clang, unsigned major,
                                    const Settings &settings) {
  // Nothing is remembered, so that the answers are those of the programs as they are now.
  Cache noCache;
  std::string real = realPath(clang);
  StringRef folder = sys::path::parent_path(real);
  std::string own = pathIn(folder, "ld.lld");
  NamedTool named = settings.tool("KERF_LLD");
  bool isBeside = named.program.empty() && sys::fs::can_execute(own);
  Expected<std::string> lld = isBeside ? own : locateRealTool({"ld.lld", "lld"}, named);
  Expected<Banner> banner = lld ? askVersion(asElfLinker(*lld), noCache) : lld.takeError();
  if (!banner || banner->major() != major) {
    std::string found = banner ? "the nearest lld is '" + banner->title().str() + "'"
                               : StringRef(toString(banner.takeError())).split(';').first.str();
    return makeError(found + "; install the lld of LLVM " + Twine(major) + " beside this compiler");
  }
  // A launcher such as amdclang++ is not clang itself.
  std::string beside = pathIn(folder, "clang");
  Expected<Toolchain> toolchain = findLinkToolchain(
      {sys::fs::can_execute(beside) ? beside : clang, asElfLinker(*lld)}, settings, noCache);
  if (toolchain)
    if (Error error =
            probeToolchain(*toolchain, {.triple = "amdgcn-amd-amdhsa", .cpu = "gfx90a"}, noCache))
      return error;
  return toolchain;
}

bool listHipCompilers(const Settings &settings) {
  std::vector<std::string> compilers = findPrograms("^(amd)?clang\\+\\+(-[0-9]+)?$");
  for (const std::string &clang : compilers) {
    std::string version = ask(clang, "--version", "clang version ([^ ]+)");
    unsigned major = Banner{"clang version " + version}.major();
    Expected<Toolchain> toolchain =
        major < oldestLlvm ? makeError("kerf needs clang " + Twine(oldestLlvm) + " or later")
                           : findToolchainOf(clang, major, settings);
    std::string title = version.empty() ? "its LLVM version is not known" : "LLVM " + version;
    if (!toolchain) {
      printVerdict(clang, title, toolchain.takeError(), "");
      continue;
    }
    printVerdict(clang, title, Error::success(),
                 "put kerf before it, or for links alone set COMPILER_PATH=\"$(kerf tools)\"");
    if (!toolchain->obstacleToStandIns.empty())
      outs() << "    shared callees are copied, because " << toolchain->obstacleToStandIns << '\n';
  }
  return !compilers.empty();
}

bool listSyclCompilers() {
  std::vector<std::string> compilers = findPrograms("^icpx$");
  for (const std::string &icpx : compilers) {
    std::string release = ask(icpx, "--version", "Compiler ([0-9.]+)");
    printVerdict(icpx, release.empty() ? "its release is not known" : "DPC++ " + release,
                 Error::success(),
                 "put kerf before it, to compile its images in parallel and cache them");
    std::string reason =
        sycl::reasonToLeave(sycl::intelProducer.str() + release, LLVM_VERSION_MAJOR);
    outs() << "    post-link: "
           << (reason.empty() ? "kerf's, with balanced images ahead of time"
                              : "the toolchain's own, because " + reason)
           << '\n';
  }
  return !compilers.empty();
}

bool listCudaToolkit(const Settings &settings) {
  std::optional<std::string> ptxas =
      expectedToOptional(locateRealTool({"ptxas"}, settings.tool("KERF_PTXAS")));
  if (!ptxas)
    return false;
  printVerdict(*ptxas, "CUDA " + ask(*ptxas, "--version", "release ([0-9.]+)"), Error::success(),
               "put kerf before a clang that takes this release; nvcc runs unchanged");
  if (ask(*ptxas, "--help", "^(--split-compile)").empty())
    outs() << "    ptxas runs on one thread, because it lacks --split-compile\n";
  return true;
}

void printSection(StringRef title, function_ref<bool()> list) {
  outs() << '\n' << title << '\n';
  if (!list())
    outs() << "  none found\n";
}

} // namespace

Error runDoctor(Tool &tool) {
  // LLVM would read a response file among the compiler's flags, so those are not parsed.
  std::vector<std::string> command(tool.rawArguments().begin(), tool.rawArguments().end());
  cl::list<std::string> help(cl::Positional, cl::desc("[COMPILER [FLAG...]]"));
  if (command.empty() || command.front().starts_with("-")) {
    tool.parseFlags("Tries the cache, the server and a compiler, or else lists the toolchains.\n");
    command.assign(help.begin(), help.end());
  }
  const Settings &settings = tool.settings;
  if (Error error = settings.check())
    return error;
  tool.beginWork("");

  printVersion(outs());
  Expected<std::string> folder = findToolsFolder();
  outs() << "drop-ins: " << (folder ? *folder : toString(folder.takeError())) << '\n';
  bool isWell =
      !settings.isDisabled || tellTrial("serving commands", "kerf is disabled",
                                        "Unset KERF_DISABLE; 'kerf config' shows where it is set.");
  isWell &= tryCache(settings);
  isWell &= tryServer(settings);
  if (command.empty()) {
    printSection("HIP", [&] { return listHipCompilers(settings); });
    printSection("SYCL", listSyclCompilers);
    printSection("CUDA", [&] { return listCudaToolkit(settings); });
  } else {
    isWell &= tryCompiler(command, settings);
  }
  return isWell ? Error::success() : makeError("a trial has failed");
}

} // namespace kerf
