// Builds a tiny program through kerf, and reads from each command's stats what kerf has done.

#include "pause/Registry.h"
#include "process/Process.h"
#include "process/RealTool.h"
#include "steps/StatsFile.h"
#include "support/Scratch.h"
#include "support/Words.h"
#include "tools/Trials.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <thread>

using namespace llvm;

namespace kerf {
namespace {

/// Under -nogpuinc there are no headers, and a kernel's stub needs only these.
constexpr StringLiteral trialHeader = R"(#pragma once
#ifdef __CLANG_HIP_RUNTIME_WRAPPER_H__
#include <hip/hip_runtime.h>
#elif !defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
#endif
)";

std::string trialSource(unsigned edits) {
  return "#include \"trial.h\"\n\n__attribute__((global)) void trial(int *out) { *out = " +
         utostr(edits) + "; }\n";
}

/// SYCL's own headers would take many times as long.
constexpr StringLiteral syclSource = R"(
template <class Name, class Body> __attribute__((sycl_kernel)) void launch(const Body &body) {
  body();
}
int main() { launch<class Trial>([] {}); }
)";

/// What a command has done.
struct Outcome {
  /// This is set if the command has failed, or if kerf has left it alone.
  std::string problem, advice;
  Timeline stats;

  uint64_t count(Counter counter) const { return countOf(stats.counters, counter); }
  /// Returns the first of kerf's own remarks that has `word`, or else `otherwise`.
  std::string remark(StringRef word, StringRef otherwise) const {
    for (StringRef line : concat<const std::string>(stats.choices, stats.reasons))
      if (line.contains(word))
        return line.str();
    return otherwise.str();
  }
};

StringRef adviceForUnchanged(const Outcome &outcome) {
  if (outcome.count(Counter::UnknownProgram))
    return "Put kerf right before the compiler, or name the wrapper in KERF_WRAPPERS if it only "
           "adds flags.";
  if (outcome.count(Counter::OldToolchain))
    return "Use a newer toolchain. 'kerf doctor' lists those of this machine.";
  if (outcome.count(Counter::NoDeviceCode))
    return "Give a compiler for AMD or NVIDIA GPUs, or add -fsycl for one of Intel's.";
  if (outcome.count(Counter::Failed))
    return "Run a command of your build with KERF_EXPLAIN=1, and report it as a fault of kerf's.";
  return "Commands with these flags work, but are no faster. Drop the flag where you can.";
}

bool isNvcc(StringRef word) { return sys::path::filename(word) == "nvcc"; }

/// Returns the first line that has `word`, or nothing.
StringRef lineWith(StringRef text, StringRef word) {
  for (StringRef line : split(text, '\n'))
    if (line.contains(word))
      return line;
  return "";
}

class CompilerTrials {
public:
  CompilerTrials(ArrayRef<std::string> command, const Settings &settings, const Scratch &scratch)
      : command(command), settings(settings), scratch(scratch) {
    this->settings.cacheFolder = scratch.path("cache");
  }
  CompilerTrials(const CompilerTrials &) = delete;
  CompilerTrials &operator=(const CompilerTrials &) = delete;
  ~CompilerTrials() {
    if (std::optional<Registry> registry = expectedToOptional(Registry::open(settings)))
      registry->removeAll();
  }

  bool tryHip();
  bool tryCuda();
  bool trySycl();

private:
  bool has(StringRef start) const {
    return any_of(command, [&](StringRef word) { return word.starts_with(start); });
  }
  Error write(StringRef name, StringRef text) const;
  Outcome run(ArrayRef<std::string> arguments) const;
  Outcome compile(unsigned edits, ArrayRef<std::string> flags = {}) const;
  bool tryAgain() const;
  bool tryPausing() const;
  bool tryHipLink() const;

  std::vector<std::string> command;
  Settings settings;
  const Scratch &scratch;
  StringRef sourceName = "trial.hip";
};

bool tell(StringRef what, const Outcome &outcome, StringRef problem = "", StringRef advice = "") {
  return outcome.problem.empty() ? tellTrial(what, problem, advice)
                                 : tellTrial(what, outcome.problem, outcome.advice);
}

/// kerf trusts no file that could be written again without a new stamp, so this waits for that.
Error CompilerTrials::write(StringRef name, StringRef text) const {
  if (contentsOf(scratch.path(name)) == text)
    return Error::success();
  if (Error error = scratch.write(name, text).takeError())
    return error;
  uint64_t changed = Observer().look(Lookup::ofFile(scratch.path(name))).changed;
  while (isFresh(changed, std::chrono::system_clock::now()))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return Error::success();
}

/// The command runs in the user's folder, since its flags may have relative paths.
Outcome CompilerTrials::run(ArrayRef<std::string> arguments) const {
  std::string stats = scratch.path("stats/");
  std::ignore = sys::fs::remove_directories(stats);
  std::vector<std::string> words = {ownPath()};
  append_range(words, concat<const std::string>(command, arguments));
  Expected<ProcessResult> result = runProgram(
      words,
      {.variables = {"KERF_CACHE_DIR=" + settings.cacheFolder, "KERF_NO_CACHE=0",
                     "KERF_CACHE_SIZE=1G", "KERF_REMOTE=", "KERF_DISABLE=0", "KERF_CHECK=0",
                     "KERF_EXPLAIN=1", "KERF_STATS=" + stats, "KERF_TIME_TRACE=", "KERF_LAUNCHER=",
                     "CCACHE_DIR=" + scratch.path("ccache"), "CCACHE_RECACHE=1"}});
  if (!result)
    return {toString(result.takeError()), "Check kerf's installation."};
  // kerf runs the plain command after any failure of its own.
  if (result->status != 0) {
    // GNU ld does not call this an error.
    StringRef line = lineWith(result->err, ": cannot find ");
    if (line.empty())
      line = lineWith(result->err, "error:");
    return {"the compiler itself fails: " +
                (line.empty() ? "its exit status is " + itostr(result->status) : line.str()),
            "Give the flags that your build gives it, such as --rocm-path, --cuda-path or "
            "--offload-arch."};
  }
  Outcome outcome;
  for (const std::string &path : listFolder(stats))
    if (std::optional<Timeline> timeline = expectedToOptional(loadStats(path)))
      outcome.stats.absorb(std::move(*timeline));
  if (!outcome.stats.architectures.empty() || !outcome.stats.tasks.empty())
    return outcome;
  StringRef reason = "it has found no device code";
  outcome.advice = adviceForUnchanged(outcome);
  for (StringRef mark : {"unchanged: ", "to the compiler: ", "to lld: "})
    if (StringRef line = lineWith(result->err, mark); !line.empty())
      reason = line.split(mark).second;
  outcome.problem = "kerf leaves it to the toolchain, because " + reason.str();
  return outcome;
}

Outcome CompilerTrials::compile(unsigned edits, ArrayRef<std::string> flags) const {
  if (Error error =
          joinErrors(write("trial.h", trialHeader), write(sourceName, trialSource(edits))))
    return {toString(std::move(error)), "Set TMPDIR to a folder that has room."};
  std::vector<std::string> arguments = flags;
  arguments.insert(arguments.end(),
                   {"-fPIC", "-c", scratch.path(sourceName), "-o", scratch.path("trial.o")});
  return run(arguments);
}

bool CompilerTrials::tryAgain() const {
  Outcome again = compile(0);
  return tell("the same again, from the cache", again,
              again.stats.hit ? "" : again.remark("command", "it was compiled again"),
              "Builds work, but the front ends run for unchanged files too. Drop the flag or the "
              "script that hides what clang reads, where you can.");
}

bool CompilerTrials::tryPausing() const {
  constexpr StringLiteral what = "an edit, from a paused front end";
  if (settings.pauseMemory == 0U) {
    outs() << "  off     " << what << ": KERF_PAUSE_MEMORY is 0\n";
    return true;
  }
  Outcome edit = compile(1);
  return tell(what, edit,
              edit.count(Counter::FrontEndHit) ? "" : edit.remark("not pausing", "none was paused"),
              "Builds work, but each edit reads the headers again. Pausing needs /dev/shm, room "
              "within KERF_PAUSE_MEMORY and a dynamically linked clang; KERF_PAUSE_MEMORY=0 turns "
              "it off.");
}

bool CompilerTrials::tryHipLink() const {
  constexpr StringLiteral what = "a -fgpu-rdc link";
  Outcome link = compile(1, {"-fgpu-rdc"});
  if (!link.problem.empty())
    return tell(what, link);
  link = run({"-fgpu-rdc", "--hip-link", "-shared", scratch.path("trial.o"), "-o",
              scratch.path("trial.so")});
  if (StringRef(link.problem).starts_with("kerf"))
    link.advice = "kerf needs the lld and the clang of one LLVM, from 17 on. If they are not "
                  "beside the compiler, set KERF_LLD and KERF_CLANG.";
  return tell(what, link);
}

bool CompilerTrials::tryHip() {
  // Without this, hipcc asks for the machine's GPU.
  if (!has("--offload-arch") && !has("--amdgpu-target") && !has("--cuda-gpu-arch"))
    command.emplace_back("--offload-arch=gfx90a");
  if (!has("-O"))
    command.emplace_back("-O2");
  if (!tell("a HIP compile", compile(0)))
    return false;
  bool isWell = tryAgain();
  isWell &= tryPausing();
  return tryHipLink() && isWell;
}

bool CompilerTrials::tryCuda() {
  constexpr StringLiteral what = "a CUDA compile";
  if (any_of(command, isNvcc))
    return tellTrial(what, "kerf leaves nvcc unchanged, since it hands over no IR",
                     "Compile with clang, or put sccache before nvcc.");
  sourceName = "trial.cu";
  if (!has("--offload-arch") && !has("--cuda-gpu-arch"))
    command.emplace_back("--offload-arch=sm_80");
  if (!has("-O"))
    command.emplace_back("-O2");
  Outcome first = compile(0);
  if (!tell(what, first))
    return false;
  bool isWell = tryAgain();
  isWell &= tryPausing();
  // No setting of the user's is at fault here.
  if (std::string remark = first.remark("ptxas on one thread", ""); !remark.empty())
    outs() << "  note    " << remark << '\n';
  return isWell;
}

bool CompilerTrials::trySycl() {
  if (!is_contained(command, "-fsycl"))
    command.emplace_back("-fsycl");
  std::string source = scratch.path("trial.cpp"), object = scratch.path("trial.o");
  Outcome link{toString(write("trial.cpp", syclSource)), "Set TMPDIR to a folder that has room."};
  // A link is served whoever has compiled its object, so only the compiler's own failure counts.
  if (link.problem.empty())
    link = run({"-c", source, "-o", object});
  std::vector<std::string> arguments = {object, "-o", scratch.path("trial")};
  if (sys::fs::exists(object))
    link = run(arguments);
  if (!tell("a SYCL link", link))
    return false;
  Outcome again = run(arguments);
  auto miss = std::ranges::find(again.stats.tasks, false, &Timeline::Task::hit);
  return tell("its images again, from the cache", again,
              miss == again.stats.tasks.end() ? "" : miss->reason,
              "Links work, but compile each image again. Drop any flag or variable that makes the "
              "image's compiler dump or log.");
}

} // namespace

bool tryCompiler(ArrayRef<std::string> command, const Settings &settings) {
  outs() << '\n' << command.front() << '\n';
  ErrorOr<std::string> path = sys::findProgramByName(command.front());
  if (!path || !sys::fs::can_execute(*path))
    return tellTrial("starting it", "there is no such program",
                     "Give its path, or put its folder on PATH.");
  Expected<std::unique_ptr<Scratch>> scratch = Scratch::create();
  if (!scratch)
    return tellTrial("a temporary folder", toString(scratch.takeError()),
                     "Set TMPDIR to a folder that has room.");
  CompilerTrials trials(command, settings, **scratch);
  bool isSycl = any_of(command, [](StringRef word) {
    return word == "-fsycl" || hasWord("icpx icx dpcpp mpiicpx mpiicx", sys::path::filename(word));
  });
  bool isCuda = any_of(command, [](StringRef word) {
    return isNvcc(word) || hasWord("cuda -xcuda", word) || word.starts_with("--cuda-path=") ||
           word.contains("-arch=sm_");
  });
  return isSycl ? trials.trySycl() : isCuda ? trials.tryCuda() : trials.tryHip();
}

} // namespace kerf
