// `kerf split` writes a module's parts or images to a folder, with a plan.json that describes them.

#include "report/PlanJson.h"
#include "support/Path.h"
#include "tools/PlanFlags.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {
namespace {

struct SplitFlags {
  cl::opt<std::string> input{cl::Positional, cl::desc("<input: bitcode, text, or - for stdin>"),
                             cl::init("-")};
  cl::opt<std::string> folder{"o", cl::Required, cl::value_desc("folder"),
                              cl::desc("Where to write part-<i>.bc and plan.json")};
  cl::opt<DebugInfo> debugInfo{
      "debug-info", cl::desc("How much debug info a part keeps"), cl::init(DebugInfo::Used),
      cl::values(clEnumValN(DebugInfo::Used, "used", "What its code refers to (default)"),
                 clEnumValN(DebugInfo::Full, "full", "Every compile unit, whole"))};
  cl::opt<bool> text{"S", cl::desc("Write text, as part-<i>.ll")};
  PlanFlags plan;
};

PlanDescription describe(const SplitFlags &flags, const SplitOptions &options, size_t parts) {
  PlanDescription description{.mode = flags.plan.mode(), .requestedParts = flags.plan.parts()};
  if (flags.plan.parts())
    description.strategy = options.strategy == Strategy::Best ? "best" : "search";
  for (size_t part = 0; part < parts; ++part)
    description.files.push_back(formatv("part-{0}.{1}", part, flags.text ? "ll" : "bc"));
  return description;
}

void printSummary(const SplitFlags &flags, const Plan &plan) {
  auto share = [&](Cost cost) {
    return plan.module.cost ? static_cast<double>(cost) / static_cast<double>(plan.module.cost) : 1;
  };
  size_t count = plan.parts.size();
  outs() << formatv("{0} {1}{2} in {3}\n", count, flags.plan.parts() ? "part" : "image",
                    count == 1 ? "" : "s", flags.folder.getValue());
  outs() << formatv("largest: {0:P1} of the module's cost", share(plan.largestCost()));
  if (flags.plan.parts())
    outs() << formatv(" (lower bound {0:P1})", share(plan.lowerBound));
  outs() << formatv("\ntotal:   {0:F2} times the module's cost\n", plan.scores().codeSize);
  if (plan.ranOutOfBudget)
    outs() << "the search stopped at its budget\n";
}

} // namespace

Error runSplit(Tool &tool) {
  SplitFlags flags;
  tool.parseFlags("Splits an LLVM module into linkable parts or self-contained images.\n");
  StringRef name = flags.input == "-" ? StringRef("<stdin>") : flags.input;
  if (Error error = flags.plan.check(tool.settings))
    return fileError(name, toString(std::move(error)));
  if (flags.folder.empty())
    return fileError(name, "-o needs the name of a folder");
  tool.beginWork(name);
  SplitOptions options = flags.plan.options(tool);
  options.debugInfo = flags.debugInfo;

  OutputFiles &output = tool.output();
  if (Error error = output.createFolder(flags.folder))
    return error;
  Expected<Input &> input = flags.plan.load(tool, flags.input, options);
  if (!input)
    return input.takeError();
  Expected<Split> split = flags.plan.plan(*input, options);
  if (!split)
    return split.takeError();

  PlanDescription description = describe(flags, options, split->plan.parts.size());
  auto writePart = [&](size_t part, StringRef module, const Renaming &) {
    return output.write(pathIn(flags.folder, description.files[part]), module);
  };
  if (Error error =
          input->program->extract(split->layout, {options.debugInfo, flags.text}, writePart))
    return error;
  if (Error error = output.write(pathIn(flags.folder, "plan.json"), [&](raw_ostream &stream) {
        writePlanJson(input->index(), *split, description, stream);
      }))
    return error;

  Expected<std::vector<std::string>> earlier = findPartFiles(flags.folder);
  if (!earlier)
    return earlier.takeError();
  // The old plan is removed first, so that it never outlives its parts.
  earlier->insert(earlier->begin(), pathIn(flags.folder, "plan.json"));
  if (Error error = output.commit(*earlier))
    return error;
  printSummary(flags, split->plan);
  return Error::success();
}

} // namespace kerf
