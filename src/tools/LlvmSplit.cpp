// This drop-in takes the command line of llvm-split, and writes the same file names.

#include "report/LlvmReports.h"
#include "tools/PlanFlags.h"
#include "tools/Tool.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {
namespace {

/// -j has this limit because, without an AMDGPU triple, every file is written whatever the input.
constexpr unsigned maxFiles = 1 << 20;

enum class Category : uint8_t { None, Kernel, ModuleId, Attribute };

struct LlvmSplitFlags {
  cl::opt<std::string> input{cl::Positional, cl::desc("<input bitcode file>"), cl::init("-")};
  cl::opt<std::string> prefix{"o", cl::value_desc("prefix"),
                              cl::desc("What the names of the parts start with")};
  cl::opt<unsigned> parts{"j", cl::Prefix, cl::init(2), cl::desc("Number of parts")};
  cl::opt<std::string> triple{"mtriple", cl::value_desc("triple"),
                              cl::desc("With an AMDGPU triple, place functions as LLVM does")};
  cl::opt<std::string> cpu{"mcpu", cl::value_desc("cpu"), cl::desc("Target CPU, with -mtriple")};
  cl::opt<bool> preserveLocals{"preserve-locals",
                               cl::desc("Keep each local symbol with all its users")};
  cl::opt<bool> roundRobin{"round-robin", cl::desc("Accepted: parts are always balanced")};
  cl::opt<Category> category{
      "split-by-category", cl::desc("Make self-contained images"), cl::init(Category::None),
      cl::values(clEnumValN(Category::Kernel, "kernel", "One for each kernel"),
                 clEnumValN(Category::ModuleId, "module-id", "One for each source file"),
                 clEnumValN(Category::Attribute, "attribute", "By -category-attribute"))};
  cl::opt<std::string> attribute{"category-attribute", cl::value_desc("name"),
                                 cl::desc("The function attribute that groups kernels")};
  cl::opt<bool> text{"S", cl::desc("Write images as text")};
  SearchFlags search{"amdgpu-module-splitting-"};
  cl::opt<std::string> dotFile{"amdgpu-module-splitting-print-module-dotcfg",
                               cl::value_desc("file"), cl::desc("Write the call graph as DOT")};
  cl::opt<std::string> summaryFile{"amdgpu-module-splitting-print-partition-summaries",
                                   cl::value_desc("file"),
                                   cl::desc("Write what each part defines")};

  bool byCategory() const { return category != Category::None; }
  bool isAMDGPU() const { return !byCategory() && Triple(triple).isAMDGPU(); }
};

Error checkFlags(const LlvmSplitFlags &flags, const WarningHandler &warnings) {
  if (flags.category == Category::Attribute && flags.attribute.empty())
    return makeError("-split-by-category=attribute needs -category-attribute=NAME");
  if (flags.byCategory())
    return Error::success();
  if (flags.parts > maxFiles)
    return makeError("-j takes at most " + Twine(maxFiles) + " parts");
  if (!flags.triple.empty() && Triple(flags.triple).getArch() == Triple::UnknownArch)
    return makeError("unknown target '" + flags.triple + "'");
  for (const cl::opt<bool> *flag : {&flags.preserveLocals, &flags.roundRobin})
    if (flags.isAMDGPU() && *flag)
      warn(warnings, "--" + flag->ArgStr + " has no effect with an AMDGPU triple");
  return validate(flags.parts, flags.search.searchOptions());
}

Expected<Split> planImages(Input &input, const LlvmSplitFlags &flags, const SplitOptions &options) {
  SmallVector<StringRef> attributes;
  if (flags.category == Category::ModuleId)
    attributes = {"module-id", "sycl-module-id"};
  else if (flags.category == Category::Attribute)
    attributes = {flags.attribute};
  // LLVM 22.1 cannot split by an arbitrary attribute, so that mode has no behaviour of LLVM's to
  // copy.
  Expected<Split> split =
      planByKernel(input, attributes, options, /*likeLlvm=*/flags.category != Category::Attribute);
  if (split && split->plan.parts.empty())
    warn(options.warn, input.name() + ": there are no kernels, so nothing is written");
  return split;
}

Expected<Split> planParts(Input &input, const LlvmSplitFlags &flags, SplitOptions options) {
  if (flags.isAMDGPU()) {
    options.strategy = Strategy::Search;
    options.search = flags.search.searchOptions();
    LinkOptions linkOptions = flags.search.linkOptions();
    linkOptions.likeLlvm = true;
    return planLinkable(input, flags.parts, options, linkOptions);
  }
  Expected<Split> split =
      planLinkable(input, flags.parts, options, {.preserveLocals = flags.preserveLocals});
  // The layout is padded with empty parts, because build scripts count on every file being there.
  while (split && split->layout.pieces.size() < flags.parts)
    split->layout.pieces.push_back({.omittedMetadata = {printfTableName}});
  return split;
}

Error writeReports(const Input &input, const Split &split, const LlvmSplitFlags &flags,
                   OutputFiles &output) {
  if (!flags.dotFile.empty())
    if (Error error = output.write(flags.dotFile, [&](raw_ostream &stream) {
          writeCallGraphDot(input.index(), split, input.name(), stream);
        }))
      return error;
  if (flags.summaryFile.empty())
    return Error::success();
  return output.write(flags.summaryFile, [&](raw_ostream &stream) {
    writePartitionSummaries(input.index(), split, stream);
  });
}

} // namespace

Error runLlvmSplit(Tool &tool) {
  LlvmSplitFlags flags;
  tool.parseFlags("LLVM module splitter, by kerf\n");
  StringRef name = flags.input == "-" ? StringRef("<stdin>") : flags.input;
  tool.beginWork(name);
  SplitOptions options{.threads = tool.claimThreads(0), .warn = tool.warnings()};
  if (Error error = checkFlags(flags, options.warn))
    return fileError(name, toString(std::move(error)));

  Expected<std::unique_ptr<MemoryBuffer>> buffer = readInput(flags.input);
  if (!buffer)
    return buffer.takeError();
  Expected<Input> &input =
      keepUntilExit(loadInput(Source::fromBuffer(**buffer, options.warn, nullptr, tool.journal()),
                              options, flags.triple, flags.cpu));
  if (!input)
    return input.takeError();
  Expected<Split> split =
      flags.byCategory() ? planImages(*input, flags, options) : planParts(*input, flags, options);
  if (!split)
    return split.takeError();

  OutputFiles &output = tool.output();
  bool asText = flags.byCategory() && flags.text;
  auto writePart = [&](size_t part, StringRef module, const Renaming &) {
    // LLVM 22.1 numbers images from the last category to appear, and its own tests rely on that.
    size_t image = split->layout.pieces.size() - 1 - part;
    std::string suffix = flags.byCategory() ? formatv("_{0}.{1}", image, asText ? "ll" : "bc").str()
                                            : std::to_string(part);
    return output.write(flags.prefix + suffix, module);
  };
  if (Error error = input->program->extract(split->layout, {options.debugInfo, asText}, writePart))
    return error;
  if (flags.isAMDGPU())
    if (Error error = writeReports(*input, *split, flags, output))
      return error;
  return output.commit();
}

} // namespace kerf
