// The wrapper still finds the device's code in objects and archives, and resolves its symbols:
//
//   wrapper, at -O0 -> bitcode -> clang, with no passes -> lld, at the user's level -> wrapper

#include "rewrite/LinkerWrapper.h"

#include "driver/ClangPlan.h"
#include "support/Path.h"
#include "support/Words.h"
#include "toolchain/Probe.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace kerf {

/// These make the wrapper stop early, use another back end, or report on its own optimizer.
constexpr StringLiteral obstacles =
    "embed-bitcode clang-backend override-image dry-run r relocatable save-temps pass-remarks "
    "pass-remarks-missed pass-remarks-analysis wrapper-time-trace wrapper-verbose offload-opt";

static Refusal findObstacle(const Job &wrapper, const Banner &clang) {
  if (clang.major() < 19)
    return {Counter::OldToolchain, "kerf serves OpenMP's links from clang 19"};
  for (StringRef word : wrapper.words)
    if (word.starts_with("-") && hasWord(obstacles, word.ltrim('-').split('=').first))
      return {Counter::LinkOption, "'" + word.str() + "' needs the linker wrapper's own optimizer"};
  if (wrapper.suffixOf("--opt-level=") == "O0")
    return {Counter::LinkOption, "it links at -O0"};
  return {};
}

/// The optimizer's warnings would have had the wrapper's name. They start with a place, unlike
/// those of an lld that links for the host.
static Error runWrapper(StepContext &context) {
  const Job &wrapper = context.step.job;
  Expected<ProcessResult> run = context.run(wrapper);
  if (!run)
    return run.takeError();
  const Regex placed("^[^ ]+:[0-9]+:[0-9]+: ");
  std::vector<std::string> lines;
  for (StringRef line : split(run->err, '\n'))
    if (StringRef rest = line; rest.consume_front("ld.lld: warning: ") && placed.match(rest))
      lines.push_back(wrapper.words.front() + ": warning: " + rest.str());
    else
      lines.push_back(line.str());
  run->err = join(lines, "\n");
  context.step.result.add(std::move(*run));
  return Error::success();
}

Error leaveOptimizingToLld(StepGraph &graph, Cache &cache) {
  Job &wrapper = graph.back().job;
  if (!isLinkerWrapper(wrapper))
    return Error::success();
  Expected<Banner> clang =
      askVersion({pathIn(sys::path::parent_path(realPath(wrapper.words.front())), "clang")}, cache);
  if (!clang || clang->major() > 19)
    return clang.takeError();
  if (Refusal obstacle = findObstacle(wrapper, *clang)) {
    graph.back().result.choices = {"leaving the device link to clang, because " + obstacle.reason};
    return hasDeviceJob(graph) ? Error::success() : decline(obstacle);
  }

  // Any other device's linker refuses the emulation, so no other device's code is left at -O0.
  StringRef level = wrapper.suffixOf("--opt-level=");
  std::vector<std::string> forClang = {"-Wl,-m,elf64_amdgpu",
                                       "-nogpulib",
                                       "-flto",
                                       "-Xclang",
                                       "-disable-llvm-passes",
                                       level.empty() ? "-O2" : "-" + level.str()};
  for (auto [flag, value] : zip(wrapper.words, drop_begin(wrapper.words)))
    if (flag == "-mllvm")
      forClang.insert(forClang.end(), {"-Xlinker", flag, "-Xlinker", value});
  // Even at -O0 the wrapper would lay out LDS, which must wait for the optimizer. And lld
  // would drop local functions that nothing calls yet, which OpenMP's optimizer needs.
  std::vector<std::string> own = {"--clang-backend", "--opt-level=O0",
                                  "-mllvm",          "-amdgpu-enable-lower-module-lds=false",
                                  "-mllvm",          "-enable-lto-internalization=false"};
  for (const std::string &word : forClang)
    own.push_back((StringRef(word).contains('=') ? "--device-linker=amdgcn-amd-amdhsa="
                                                 : "--device-linker=") +
                  word);
  erase_if(wrapper.words, [](StringRef word) { return word.starts_with("--opt-level="); });
  wrapper.words.insert(wrapper.words.begin() + 1, own.begin(), own.end());
  graph.back().action = runWrapper;
  return Error::success();
}

} // namespace kerf
