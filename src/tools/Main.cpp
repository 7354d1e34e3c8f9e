// One binary: it is a drop-in when run under that tool's name, and otherwise takes a command or
// a compiler.

#include "driver/Glance.h"
#include "process/RealTool.h"
#include "store/Totals.h"
#include "support/Descriptors.h"
#include "tools/Tool.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace kerf;

namespace {

struct Command {
  StringLiteral name;
  Error (*run)(Tool &);
  StringLiteral purpose = "";
};

Error printToolsFolder(Tool &tool) {
  tool.parseFlags("Prints the folder of drop-in programs.\n");
  Expected<std::string> folder = findToolsFolder();
  if (!folder)
    return folder.takeError();
  outs() << *folder << '\n';
  return Error::success();
}

constexpr Command commands[] = {
    {"split", runSplit, "Split a module into linkable parts or self-contained images"},
    {"compile", runCompile, "Turn an optimized module into a code object, in parallel and cached"},
    {"report", runReport, "Show how a module splits, and where a build's time went"},
    {"why", runWhy, "Print the references or the ties that put a symbol where it is"},
    {"verify", runVerify, "Check that parts add up to their input"},
    {"cmake", runCmake, "Print the file for CMake's -DCMAKE_PROJECT_INCLUDE"},
    {"doctor", runDoctor, "Try a compiler, the cache and the server, or list the toolchains here"},
    {"stats", runStats, "Show what kerf has served, declined and saved"},
    {"config", runConfig, "Print each setting's value, and where that comes from"},
    {"cache", runCache, "Show the cache's size, or empty it"},
    {"stop", runStop, "End the paused front ends"},
    {"sycl", runSyclPostLink, "Turn linked SYCL device code into images, as sycl-post-link"},
    {"tools", printToolsFolder, "Print the folder of drop-in programs"},
};

constexpr Command dropIns[] = {
    {"ld.lld", runLld},           {"lld", runLld},
    {"llvm-split", runLlvmSplit}, {"sycl-post-link", runSyclPostLink},
    {"llvm-spirv", runImageTool}, {"opencl-aot", runImageTool},
    {"ocloc", runImageTool},
};

void printUsage(raw_ostream &stream) {
  stream << "usage: kerf COMPILER [ARGUMENT...]\n"
            "       kerf COMMAND [ARGUMENT...]\n\n"
            "Before a compiler, kerf builds GPU device code in parallel, and caches it.\n\n";
  for (const Command &command : commands)
    stream << formatv("  {0,-9}{1}\n", command.name, command.purpose);
  stream << "\n'kerf COMMAND --help' describes one. 'kerf --version' prints the version.\n";
}

/// A name matches by its prefix, so that a link named llvm-split-22 works too.
const Command *findDropIn(StringRef program) {
  const Command *found = find_if(dropIns, [&](const Command &dropIn) {
    return sys::path::filename(program).starts_with(dropIn.name);
  });
  return found == std::end(dropIns) ? nullptr : found;
}

/// kerf's own commands come before programs of the same names, such as `split`. But a launcher of a
/// build may start with `cmake -E`.
const Command *findCommand(ArrayRef<const char *> arguments) {
  if (arguments.empty() || equal(arguments.take_front(2), ArrayRef<StringRef>{"cmake", "-E"}))
    return nullptr;
  const Command *found =
      find_if(commands, [&](const Command &command) { return command.name == arguments.front(); });
  return found == std::end(commands) ? nullptr : found;
}

bool namesCompiler(ArrayRef<const char *> arguments) {
  StringRef first = arguments.empty() ? "" : arguments.front();
  return !first.empty() && first != "worker" && first != "help" && !findCommand(arguments) &&
         sys::findProgramByName(first);
}

/// LLVM's static constructors take longer than a command that is none of kerf's business may be
/// kept waiting, so this runs before them. glibc gives such a function the arguments of `main`.
[[gnu::constructor(102)]] void passOnEarly(int argc, const char **argv) {
#ifdef __GLIBC__
  ArrayRef<const char *> arguments = ArrayRef(argv, argc).drop_front();
  // A SYCL link starts these for each image, and they need nothing of LLVM's.
  if (const Command *dropIn = findDropIn(argv[0]); dropIn && dropIn->run == runImageTool) {
    reserveStandardStreams();
    Tool tool(dropIn->name.str(), argv[0], arguments);
    tool.finish(runImageTool(tool));
  }
  if (findDropIn(argv[0]) || !namesCompiler(arguments))
    return;
  Settings settings = Settings::read();
  if (settings.explains || settings.checks || !settings.statsFile.empty())
    return;
  if (Glance glance = glanceAt(arguments, settings); !glance.mayCompile && !glance.runsSyclJobs) {
    if (!glance.isLeftToLinker())
      addToTotals(settings, glance.refusal.counter);
    std::ignore = runUnchanged(arguments, glance, settings);
  }
#endif
}

Error runWithoutCommand(ArrayRef<const char *> arguments) {
  StringRef first = arguments.empty() ? "" : arguments.front();
  if (is_contained({"--help", "-help", "-h", "help"}, first)) {
    printUsage(outs());
    return Error::success();
  }
  if (first == "--version" || first == "-version") {
    printVersion(outs());
    return Error::success();
  }
  printUsage(errs());
  return makeError(arguments.empty()
                       ? Twine("no command")
                       : "unknown command '" + first + "', and no program of that name is on PATH");
}

} // namespace

int main(int argc, const char **argv) {
  reserveStandardStreams();
  ArrayRef<const char *> arguments = ArrayRef(argv, argc).drop_front();

  if (const Command *dropIn = findDropIn(argv[0])) {
    Tool tool(dropIn->name.str(), argv[0], arguments);
    tool.finish(dropIn->run(tool));
  }
  if (arguments.size() == 3 && StringRef(arguments[0]) == "worker" &&
      StringRef(arguments[1]) == "--piece") {
    InitLLVM crashReports(argc, argv);
    runWorker(arguments[2]);
  }
  if (arguments.size() == 2 && StringRef(arguments.front()) == "worker") {
    Tool tool("kerf worker", argv[0], arguments.drop_front());
    tool.finish(runBatch(tool));
  }
  if (const Command *command = findCommand(arguments)) {
    Tool tool("kerf " + command->name.str(), argv[0], arguments.drop_front());
    tool.finish(command->run(tool));
  }
  Tool tool("kerf", argv[0], arguments);
  tool.finish(namesCompiler(arguments) ? runCompiler(tool) : runWithoutCommand(arguments));
}
