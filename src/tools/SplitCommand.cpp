// kerf split

#include "report/PlanJson.h"
#include "tools/SearchFlags.h"
#include "tools/Settings.h"
#include "tools/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

struct Flags {
  cl::opt<std::string> input{cl::Positional, cl::desc("<input: bitcode, text, or - for stdin>"),
                             cl::init("-")};
  cl::opt<std::string> folder{"o", cl::Required, cl::value_desc("folder"),
                              cl::desc("Where to write part-<i>.bc and plan.json")};
  cl::opt<unsigned> parts{"parts", cl::value_desc("N"),
                          cl::desc("Make at most N parts that link back together")};
  cl::opt<std::string> by{"by", cl::value_desc("kernel|source|attribute=NAME"),
                          cl::desc("Make self-contained images")};
  cl::opt<Strategy> strategy{
      "strategy", cl::desc("How --parts places functions"), cl::init(Strategy::Best),
      cl::values(clEnumValN(Strategy::Best, "best", "Count shared code, then refine (default)"),
                 clEnumValN(Strategy::Search, "search", "LLVM's AMDGPU algorithm"))};
  cl::opt<DebugInfo> debugInfo{
      "debug-info", cl::desc("How much debug info a part keeps"), cl::init(DebugInfo::Used),
      cl::values(clEnumValN(DebugInfo::Used, "used", "What its code refers to (default)"),
                 clEnumValN(DebugInfo::Full, "full", "Every compile unit, whole"))};
  cl::opt<bool> text{"S", cl::desc("Write text, as part-<i>.ll")};
  cl::opt<unsigned> threads{"j", cl::Prefix, cl::value_desc("N"),
                            cl::desc("Use N threads (default: all cores)")};
  SearchFlags search{""};
};

/// The attributes that `--by` groups kernels by.
Expected<SmallVector<StringRef>> parseCategory(StringRef by) {
  if (by == "kernel")
    return SmallVector<StringRef>();
  if (by == "source")
    return SmallVector<StringRef>{"sycl-module-id", "module-id"};
  if (StringRef name = by; name.consume_front("attribute=") && !name.empty())
    return SmallVector<StringRef>{name};
  return makeError("--by takes kernel, source or attribute=NAME, not '" + by + "'");
}

Error checkFlags(const Flags &flags) {
  if (flags.parts.getNumOccurrences() == flags.by.getNumOccurrences())
    return makeError("give either --parts N or --by kernel|source|attribute=NAME");
  if (flags.folder.empty())
    return makeError("-o needs the name of a folder");
  if (flags.threads > maxThreads)
    return makeError("-j takes at most " + Twine(maxThreads) + " threads");
  if (flags.by.getNumOccurrences())
    return parseCategory(flags.by).takeError();
  if (flags.parts == 0)
    return makeError("--parts must be at least 1");
  return validate(flags.parts, flags.search.searchOptions());
}

Expected<Split> plan(Input &input, const Flags &flags, const SplitOptions &options) {
  if (flags.parts)
    return planLinkable(input, flags.parts, options, flags.search.linkOptions());

  auto someKernel = [&](function_ref<bool(const Function &)> predicate) {
    return any_of(input.index().symbols, [&](const Symbol &symbol) {
      const Function *function = symbol.definedFunction();
      return function && isKernel(*function) && predicate(*function);
    });
  };
  if (!someKernel([](const Function &) { return true; }))
    return fileError(input.name(), "there are no kernels to make images of; try --parts");
  SmallVector<StringRef> attributes = cantFail(parseCategory(flags.by));
  auto hasOne = [&](const Function &kernel) {
    return any_of(attributes, [&](StringRef name) { return kernel.hasFnAttribute(name); });
  };
  if (!attributes.empty() && !someKernel(hasOne))
    return fileError(input.name(),
                     "no kernel has the attribute '" + join(attributes, "' or '") + "'");
  return planByKernel(input, attributes, options);
}

std::string pathIn(StringRef folder, StringRef name) {
  SmallString<128> path(folder);
  sys::path::append(path, name);
  return path.str().str();
}

/// What an earlier run left in `folder`. The plan comes first, so that it never outlives its parts.
Expected<std::vector<std::string>> findEarlierOutput(StringRef folder) {
  std::vector<std::string> files = {pathIn(folder, "plan.json")};
  std::error_code code;
  for (sys::fs::directory_iterator entry(folder, code, false), end; entry != end && !code;
       entry.increment(code)) {
    StringRef name = sys::path::filename(entry->path());
    unsigned number = 0;
    if (name.consume_front("part-") && !name.consumeInteger(10, number) &&
        (name == ".bc" || name == ".ll") && !sys::fs::is_directory(entry->path()))
      files.push_back(entry->path());
  }
  if (code)
    return fileError(folder, "cannot list: " + code.message());
  return files;
}

PlanDescription describe(const Flags &flags, size_t parts) {
  PlanDescription description{.mode = flags.by};
  if (flags.parts)
    description = {.mode = "parts",
                   .strategy = flags.strategy == Strategy::Best ? "best" : "search",
                   .requestedParts = flags.parts};
  for (size_t part = 0; part < parts; ++part)
    description.files.push_back(formatv("part-{0}.{1}", part, flags.text ? "ll" : "bc"));
  return description;
}

void printSummary(const Flags &flags, const Plan &plan) {
  auto share = [&](Cost cost) {
    return plan.module.cost ? static_cast<double>(cost) / static_cast<double>(plan.module.cost) : 1;
  };
  size_t count = plan.parts.size();
  outs() << formatv("{0} {1}{2} in {3}\n", count, flags.parts ? "part" : "image",
                    count == 1 ? "" : "s", flags.folder.getValue());
  outs() << formatv("largest: {0:P1} of the module's cost", share(plan.largestCost()));
  if (flags.parts)
    outs() << formatv(" (lower bound {0:P1})", share(plan.lowerBound));
  outs() << formatv("\ntotal:   {0:F2} times the module's cost\n", plan.scores().codeSize);
  if (plan.ranOutOfBudget)
    outs() << "the search stopped at its budget\n";
}

} // namespace

Error runSplit(Tool &tool) {
  Flags flags;
  tool.parseFlags("Splits an LLVM module into linkable parts or self-contained images.\n");
  StringRef name = flags.input == "-" ? StringRef("<stdin>") : flags.input;
  tool.beginWork(name);
  if (Error error = checkFlags(flags))
    return fileError(name, toString(std::move(error)));
  SplitOptions options{flags.threads, flags.debugInfo, flags.strategy, flags.search.searchOptions(),
                       tool.warnings()};

  Expected<std::unique_ptr<MemoryBuffer>> buffer = readInput(flags.input);
  if (!buffer)
    return buffer.takeError();
  OutputFiles &output = tool.output();
  if (Error error = output.createFolder(flags.folder))
    return error;
  Expected<Input> &input = keepUntilExit(loadInput(**buffer, options, tool.journal()));
  if (!input)
    return input.takeError();
  Expected<Split> split = plan(*input, flags, options);
  if (!split)
    return split.takeError();

  PlanDescription description = describe(flags, split->plan.parts.size());
  auto writePart = [&](size_t part, Module &module) {
    return output.write(pathIn(flags.folder, description.files[part]),
                        [&](raw_ostream &stream) { writeModule(module, flags.text, stream); });
  };
  if (Error error = extractParts(*input->program, split->layout, options.debugInfo, writePart))
    return error;
  if (Error error = output.write(pathIn(flags.folder, "plan.json"), [&](raw_ostream &stream) {
        writePlanJson(input->index(), *split, description, stream);
      }))
    return error;

  Expected<std::vector<std::string>> earlier = findEarlierOutput(flags.folder);
  if (!earlier)
    return earlier.takeError();
  if (Error error = output.commit(*earlier))
    return error;
  printSummary(flags, split->plan);
  return Error::success();
}

} // namespace kerf
