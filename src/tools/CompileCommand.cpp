// kerf compile

#include "ir/Source.h"
#include "process/ProcessTable.h"
#include "process/RealTool.h"
#include "rewrite/OwnCompile.h"
#include "settings/Settings.h"
#include "support/Limits.h"
#include "target/BackEnd.h"
#include "tools/Run.h"
#include "tools/Tool.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>

using namespace llvm;

namespace kerf {
namespace {

enum class Optimization : uint8_t { None, Whole, Groups };

struct CompileFlags {
  cl::opt<std::string> input{cl::Positional, cl::desc("<input: bitcode, text, or - for stdin>"),
                             cl::init("-")};
  cl::opt<std::string> output{"o", cl::Required, cl::value_desc("file"),
                              cl::desc("The code object")};
  cl::opt<std::string> cpu{"mcpu", cl::Required, cl::value_desc("cpu"),
                           cl::desc("Such as gfx90a, gfx942:xnack+ or sm_80")};
  cl::list<std::string> features{"mattr", cl::CommaSeparated, cl::value_desc("+a,-b"),
                                 cl::desc("Target features")};
  cl::opt<unsigned> level{"O", cl::Prefix, cl::init(2), cl::value_desc("0..3"),
                          cl::desc("How hard to optimize (default 2)")};
  cl::opt<Optimization> optimization{
      "optimize", cl::init(Optimization::None), cl::desc("Run the link-time optimizer first"),
      cl::values(clEnumValN(Optimization::None, "none", "The input is optimized already (default)"),
                 clEnumValN(Optimization::Whole, "whole", "On the whole module"),
                 clEnumValN(Optimization::Groups, "groups",
                            "On buckets of kernels, in parallel and cached"))};
  cl::list<std::string> llvmOptions{"mllvm", cl::value_desc("option"),
                                    cl::desc("An option for LLVM's code generator")};
  cl::opt<unsigned> threads{"j", cl::Prefix, cl::value_desc("N"),
                            cl::desc("Use N workers (default: KERF_JOBS, or the cores that this "
                                     "process may use, within a cgroup's CPU quota)")};
  cl::opt<std::string> memory{
      "memory", cl::value_desc("size"),
      cl::desc("Run only the workers that fit in this, such as 8G (default: what is available)")};
  cl::opt<std::string> launcher{
      "launcher", cl::value_desc("command"),
      cl::desc("Run the workers through this, such as 'srun -N1 -n1 --exact --gres=none'")};
  cl::opt<std::string> workFolder{
      "work-dir", cl::value_desc("folder"),
      cl::desc("A folder that the launcher's machines share (default: beside the output)")};
  cl::opt<bool> noCache{"no-cache", cl::desc("Neither read nor write the cache")};
  cl::opt<bool> explain{"explain", cl::desc("Say why each bucket missed the cache")};
  cl::opt<std::string> stats{"stats", cl::value_desc("file"),
                             cl::desc("Write each bucket's time, hit or miss, as JSON")};
  cl::opt<std::string> trace{"time-trace", cl::value_desc("file"),
                             cl::desc("Write the same as a Chrome trace")};
};

Error applyFlags(const CompileFlags &flags, Settings &settings) {
  if (flags.level > 3)
    return makeError("-O takes 0 to 3");
  if (flags.threads > maxThreads)
    return makeError("-j takes at most " + Twine(maxThreads) + " workers");
  if (flags.output.empty() || flags.cpu.empty())
    return makeError("-o and --mcpu cannot be empty");
  if (Error error = settings.check())
    return error;
  if (flags.threads)
    settings.threads = flags.threads;
  if (flags.memory.getNumOccurrences())
    if (Error error = parseSize(flags.memory, "--memory").moveInto(settings.memory))
      return error;
  if (flags.launcher.getNumOccurrences())
    settings.launcher = flags.launcher;
  if (flags.workFolder.getNumOccurrences())
    settings.workFolder = flags.workFolder;
  settings.explains |= flags.explain;
  if (flags.noCache)
    settings.cacheFolder.clear();
  if (!flags.stats.empty())
    settings.statsFile = flags.stats;
  if (!flags.trace.empty())
    settings.traceFile = flags.trace;
  return Error::success();
}

Expected<CodegenOptions> codegenOptionsOf(const CompileFlags &flags) {
  if (auto option = find_if(flags.llvmOptions, reportsOnCompilation);
      option != flags.llvmOptions.end())
    return makeError("'" + *option +
                     "' reports on the whole module or stops early; use llc for that");
  SmallVector<StringRef> targetId(split(flags.cpu, ':'));
  std::vector<std::string> features(flags.features.begin(), flags.features.end());
  for (StringRef mode : drop_begin(targetId)) {
    if (!mode.ends_with("+") && !mode.ends_with("-"))
      return makeError("'" + mode + "' in --mcpu must end in + or -");
    if (!is_contained({"xnack", "sramecc"}, mode.drop_back()))
      return makeError("'" + mode.drop_back() +
                       "' is not a feature of a target ID: " + "--mcpu takes xnack and sramecc");
    features.push_back((mode.take_back() + mode.drop_back()).str());
  }
  return CodegenOptions{.cpu = targetId.front().str(),
                        .features = join(features, ","),
                        .level = flags.level,
                        .optimizerLevel = flags.level,
                        .llvmOptions = {flags.llvmOptions.begin(), flags.llvmOptions.end()}};
}

Expected<std::string> findLinker(StringRef name, const Settings &settings) {
  if (name == "ld.lld")
    return findRealTool({"ld.lld", "lld"}, settings.tool("KERF_LLD"), KERF_LLVM_TOOLS);
  return findRealTool(name, settings.tool("KERF_PTXAS"));
}

} // namespace

Error runCompile(Tool &tool) {
  Timeline timeline;
  CompileFlags flags;
  tool.parseFlags("Turns an optimized AMDGPU or NVPTX module into a code object.\n");
  tool.beginWork(flags.input);
  tool.noteUnreachableJobserver();
  // A file that passes `ulimit -f` is then an error to report, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  if (Error error = applyFlags(flags, tool.settings))
    return error;
  OwnCompileRequest request{.options = CompileOptions::from(tool.settings),
                            .optimizes = flags.optimization != Optimization::None};
  request.options.optimizesWhole = flags.optimization == Optimization::Whole;
  if (Error error = codegenOptionsOf(flags).moveInto(request.options.codegen))
    return error;
  if (Error error = readInput(flags.input).moveInto(request.input))
    return error;
  if (Error error = findLinker(BackEnd::linkerName(request.options.codegen.cpu), tool.settings)
                        .moveInto(request.linker))
    return error;

  Run run(tool, timeline, flags.output);
  run.history.output = flags.output;
  run.showProgress();
  StepGraph graph;
  graph.add(compileWithOwnLlvm(std::move(request), run.surroundings())).architecture = flags.cpu;
  // The code object waits for the reports, since the command fails if those cannot be written.
  Expected<Result> result = execute(std::move(graph), run.options);
  run.conclude(/*isServed=*/static_cast<bool>(result));
  if (!result)
    return result.takeError();
  errs() << result->out << result->err;
  if (Error error = tool.output().write(flags.output, result->values.front()))
    return error;
  timeline.command = {identifyCommand(tool.settings.commandId), "compile", flags.output};
  return writeReports(tool, timeline);
}

} // namespace kerf
