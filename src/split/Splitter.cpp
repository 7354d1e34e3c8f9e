#include "split/Splitter.h"

#include "index/Completeness.h"
#include "index/Graph.h"
#include "plan/Images.h"
#include "plan/Parts.h"
#include "support/Limits.h"
#include "target/amdgpu/Machine.h"
#include "toolchain/ReadModule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Target/TargetMachine.h"

#include <cmath>

using namespace llvm;

namespace kerf {

static Cost codeSize(const Function &function, const TargetTransformInfo &costs) {
  Cost sum = 0;
  for (const Instruction &instruction : instructions(function)) {
    InstructionCost cost =
        costs.getInstructionCost(&instruction, TargetTransformInfo::TCK_CodeSize);
    sum += cost.isValid() ? cost.getValue() : Cost{TargetTransformInfo::TCC_Expensive};
  }
  return sum;
}

/// Returns each symbol's weight. A cost is the sum of LLVM's code size estimates, as LLVM's AMDGPU
/// splitter counts it. Each thread calls `createMachine` once; if that gives null, the estimates
/// are the generic ones.
static std::vector<Weight> weigh(NativeProgram &program,
                                 function_ref<std::unique_ptr<TargetMachine>()> createMachine) {
  std::vector<Weight> weights(program.index().symbols.size());
  std::vector<std::optional<std::unique_ptr<TargetMachine>>> machines(program.threads());
  program.forEachFunction([&](SymbolId id, Function &function, unsigned thread) {
    std::optional<std::unique_ptr<TargetMachine>> &machine = machines[thread];
    if (!machine)
      machine = createMachine();
    TargetTransformInfo costs = *machine ? (*machine)->getTargetTransformInfo(function)
                                         : TargetTransformInfo(function.getDataLayout());
    weights[id] = {codeSize(function, costs), program.index()[id].instructions};
  });
  return weights;
}

Expected<Input> loadInput(Expected<Source> source, const SplitOptions &options, StringRef triple,
                          StringRef cpu) {
  if (!source)
    return source.takeError();
  std::unique_ptr<NativeProgram> program;
  if (Error error =
          NativeProgram::load(std::move(*source), options.threads, options.warn).moveInto(program))
    return error;
  Triple target = triple.empty() ? program->index().triple : Triple(triple);
  Input input{.target = Target::create(target)};
  if (input.target->needsLowering(program->index(), Cut::WithCallees))
    if (Error error = NativeProgram::rewrite(program, options.warn, [&](Module &module) {
          return lowerForAMDGPU(module, target, cpu);
        }))
      return error;
  input.weigh = [&native = *program, target, cpu = cpu.str()] {
    return weigh(native, [&] { return createAMDGPUMachine(target, cpu); });
  };
  input.program = std::move(program);
  return input;
}

Expected<Input> loadInput(MemoryBufferRef buffer, const SplitOptions &options,
                          const Journal &journal) {
  return loadInput(Source::fromBuffer(buffer, options.warn, defaultDataLayout, journal), options);
}

Expected<Input> loadInputAsText(MemoryBufferRef buffer, const std::string &clang,
                                const SplitOptions &options) {
  Input input{.isLowered = false};
  if (Error error =
          readModule(buffer, {.threads = options.threads, .clang = clang}).moveInto(input.program))
    return error;
  input.target = Target::create(input.index().triple);
  input.weigh = [&index = input.index()] {
    std::vector<Weight> weights;
    for (const Symbol &symbol : index.symbols)
      weights.push_back({symbol.instructions, symbol.instructions});
    return weights;
  };
  return input;
}

Symbols rootsOf(const Index &index, const Split &split, size_t part) {
  // A root that is no symbol stands for functions that must stay together.
  Symbols roots;
  for (NodeId root : split.plan.parts[part].roots) {
    if (root < index.symbols.size())
      roots.push_back(root);
    else
      append_range(roots, split.graph.nodes[root].needs);
  }
  normalize(roots);
  return roots;
}

Error validate(unsigned parts, const SearchOptions &options) {
  if (parts == 0)
    return makeError("the number of parts must be at least 1");
  if (parts > maxParts)
    return makeError("the number of parts must be at most " + Twine(maxParts));
  if (options.maxDepth > maxSearchDepth)
    return makeError("a search depth of " + Twine(options.maxDepth) +
                     " is too high; the limit is " + Twine(maxSearchDepth));
  for (float threshold : {options.largeThreshold, options.mergeThreshold})
    if (!std::isfinite(threshold) || threshold < 0)
      return makeError("the search's thresholds must be finite and not negative");
  return Error::success();
}

Expected<Split> planLinkable(Input &input, unsigned parts, const SplitOptions &options,
                             LinkOptions linkOptions) {
  linkOptions.isLowered = input.isLowered;
  if (Error error = validate(parts, options.search))
    return fileError(input.name(), toString(std::move(error)));
  const Index &index = input.index();
  std::vector<Weight> weights = input.weigh();
  Split split;
  split.ties = std::make_unique<PartTies>(index, *input.target, linkOptions);
  const PartTies &ties = *split.ties;
  auto graphFor = [&](Strategy strategy) {
    return buildCallGraph(index, weights, ties, *input.target, linkOptions, strategy);
  };

  split.graph = graphFor(options.strategy);
  split.plan =
      options.strategy == Strategy::Search
          ? planBySearch(split.graph.nodes, parts, options.search)
          : planBest(split.graph.nodes, graphFor(Strategy::Search).nodes, parts, options.search);
  // Variables need a part even where there is no code.
  if (split.plan.parts.empty())
    split.plan.parts.emplace_back();

  split.layout =
      layOutParts(*input.program, *input.target, ties, split.graph, split.plan, linkOptions);
  if (Error error = checkLinkedPieces(index, split.layout, !linkOptions.externalizeVariables))
    return fileError(input.name(), toString(std::move(error)));
  warnOfRepeatedState(index, split.layout, input.name(), options.warn);
  return split;
}

Expected<Split> planByCategory(Input &input,
                               function_ref<std::optional<std::string>(SymbolId)> categorize,
                               const SplitOptions &options) {
  const Index &index = input.index();
  Split split;
  StringMap<size_t> numbers;
  std::vector<std::vector<SymbolId>> roots;
  for (SymbolId id : index.ids()) {
    std::optional<std::string> category = index[id].hasBody() ? categorize(id) : std::nullopt;
    if (!category)
      continue;
    auto [number, isNew] = numbers.try_emplace(*category, roots.size());
    if (isNew) {
      roots.emplace_back();
      split.categories.push_back(std::move(*category));
    }
    roots[number->second].push_back(id);
  }

  std::vector<Weight> weights = input.weigh();
  ImageGraph graph = buildImageGraph(index, weights, *input.target);
  split.plan = planImages(graph, roots);
  split.graph.nodes = std::move(graph.nodes);
  split.layout = layOutImages(index, *input.target, split.plan);
  for (auto [image, own] : zip_equal(split.layout.pieces, roots))
    if (Error error = checkImage(index, image, own))
      return fileError(input.name(), toString(std::move(error)));
  warnOfRepeatedState(index, split.layout, input.name(), options.warn);
  return split;
}

Expected<Split> planByKernel(Input &input, ArrayRef<StringRef> attributes,
                             const SplitOptions &options, bool likeLlvm) {
  const Index &index = input.index();
  // The kernels that run constructors go with the constructors.
  SymbolId runners[] = {input.target->kernelOfList(index, "llvm.global_ctors"),
                        input.target->kernelOfList(index, "llvm.global_dtors")};
  unsigned unnamed = 0;
  auto keyOf = [&](SymbolId kernel) -> std::string {
    for (StringRef name : attributes)
      if (std::optional<StringRef> value = index.attribute(kernel, name))
        return value->str();
    if (!attributes.empty())
      return "";
    return !index[kernel].name.empty() || likeLlvm ? index[kernel].name : "@" + utostr(unnamed++);
  };
  std::optional<std::string> first;
  auto categorize = [&](SymbolId function) -> std::optional<std::string> {
    if (!index[function].isKernel() || is_contained(runners, function))
      return std::nullopt;
    std::string key = keyOf(function);
    if (!first)
      first = key;
    return likeLlvm && key.empty() ? first : key;
  };
  return planByCategory(input, categorize, options);
}

} // namespace kerf
