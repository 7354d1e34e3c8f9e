// The public API.

#include "kerf/Split.h"

#include "split/Splitter.h"

#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<Module>> Part::load(LLVMContext &context) const {
  return parseBitcodeFile(bitcode, context);
}

static Error deliver(Input &input, const Split &split, PartCallback callback,
                     const SplitOptions &options) {
  auto visit = [&](size_t index, StringRef bitcode, const Renaming &) {
    std::string name = "part-" + std::to_string(index);
    return callback({
        .index = static_cast<unsigned>(index),
        .count = static_cast<unsigned>(split.layout.pieces.size()),
        .category = split.categories.empty() ? StringRef() : split.categories[index],
        .bitcode = {bitcode, name},
    });
  };
  return input.program->extract(split.layout, {.debugInfo = options.debugInfo}, visit);
}

static Error splitIntoParts(Expected<Input> input, unsigned parts, PartCallback callback,
                            const SplitOptions &options) {
  if (!input)
    return input.takeError();
  Expected<Split> split = planLinkable(*input, parts, options);
  return split ? deliver(*input, *split, callback, options) : split.takeError();
}

static Error splitByCategory(Expected<Input> input, Categorizer categorize, PartCallback callback,
                             const SplitOptions &options) {
  if (!input)
    return input.takeError();
  auto categoryOf = [&](SymbolId id) {
    const Function &function = *input->native().definedFunction(id);
    std::optional<std::string> category = categorize(function);
    input->native().shareMetadataKinds(function.getContext());
    return category;
  };
  Expected<Split> split = planByCategory(*input, categoryOf, options);
  return split ? deliver(*input, *split, callback, options) : split.takeError();
}

static Expected<Input> loadModule(const Module &module, const SplitOptions &options) {
  return loadInput(Source::fromModule(module, options.warn), options);
}

Error splitIntoParts(MemoryBufferRef input, unsigned parts, PartCallback callback,
                     const SplitOptions &options) {
  return splitIntoParts(loadInput(input, options), parts, callback, options);
}

Error splitIntoParts(const Module &input, unsigned parts, PartCallback callback,
                     const SplitOptions &options) {
  return splitIntoParts(loadModule(input, options), parts, callback, options);
}

Error splitByCategory(MemoryBufferRef input, Categorizer categorize, PartCallback callback,
                      const SplitOptions &options) {
  return splitByCategory(loadInput(input, options), categorize, callback, options);
}

Error splitByCategory(const Module &input, Categorizer categorize, PartCallback callback,
                      const SplitOptions &options) {
  return splitByCategory(loadModule(input, options), categorize, callback, options);
}

} // namespace kerf
