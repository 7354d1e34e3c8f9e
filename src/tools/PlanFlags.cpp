#include "tools/PlanFlags.h"

#include "settings/Settings.h"
#include "support/Limits.h"
#include "toolchain/Probe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace kerf {

/// Returns the attributes that give a kernel's category under `--by`.
static Expected<SmallVector<StringRef>> parseCategory(StringRef by) {
  if (by == "kernel")
    return SmallVector<StringRef>();
  if (by == "source")
    return SmallVector<StringRef>{"sycl-module-id", "module-id"};
  if (StringRef name = by; name.consume_front("attribute=") && !name.empty())
    return SmallVector<StringRef>{name};
  return makeError("--by takes kernel, source or attribute=NAME, not '" + by + "'");
}

unsigned PlanFlags::parts() const {
  if (by.getNumOccurrences())
    return 0;
  return givenParts.getNumOccurrences() ? givenParts : defaultParts;
}

std::optional<Policy> PlanFlags::linkPolicy() const {
  if (defaultParts && (by == "unit" || by == "group"))
    return by == "unit" ? Policy::Units : Policy::Groups;
  return std::nullopt;
}

Error PlanFlags::check(const Settings &settings) const {
  bool hasParts = givenParts.getNumOccurrences(), hasBy = by.getNumOccurrences();
  if (hasParts ? hasBy : !hasBy && !defaultParts)
    return makeError("give either --parts N or --by kernel|source|attribute=NAME");
  if (threads > maxThreads)
    return makeError("-j takes at most " + Twine(maxThreads) + " threads");
  if (Error error = settings.check())
    return error;
  if (hasBy)
    return linkPolicy() ? Error::success() : parseCategory(by).takeError();
  if (parts() == 0)
    return makeError("--parts must be at least 1");
  return validate(parts(), search.searchOptions());
}

SplitOptions PlanFlags::options(Tool &tool) const {
  return {.threads = tool.claimThreads(threads ? threads : tool.settings.threads),
          .strategy = strategy,
          .search = search.searchOptions(),
          .warn = tool.warnings()};
}

Expected<Split> PlanFlags::plan(Input &input, const SplitOptions &options) const {
  if (parts())
    return planLinkable(input, parts(), options, search.linkOptions());

  const Index &index = input.index();
  if (none_of(index.symbols, std::mem_fn(&Symbol::isKernel)))
    return fileError(input.name(), "there are no kernels to make images of; try --parts");
  SmallVector<StringRef> attributes = cantFail(parseCategory(by));
  auto hasOne = [&](SymbolId id) {
    return index[id].isKernel() &&
           any_of(attributes, [&](StringRef name) { return index.attribute(id, name); });
  };
  if (!attributes.empty() && none_of(index.ids(), hasOne))
    return fileError(input.name(),
                     "no kernel has the attribute '" + join(attributes, "' or '") + "'");
  return planByKernel(input, attributes, options);
}

Expected<Input &> PlanFlags::load(const Tool &tool, StringRef path,
                                  const SplitOptions &options) const {
  if (!toolchain.getNumOccurrences())
    return loadFile(tool, path, options);
  ErrorOr<std::string> clang =
      toolchain.empty() ? std::string() : sys::findProgramByName(toolchain);
  if (!clang || !sys::fs::can_execute(*clang))
    return makeError("--toolchain is '" + toolchain + "', which is not a program");
  Cache noCache;
  Expected<Banner> banner = askVersion({*clang}, noCache);
  if (!banner)
    return banner.takeError();
  if (!banner->title().contains("clang") || banner->major() < oldestLlvm)
    return fileError(*clang, "--toolchain needs clang " + Twine(oldestLlvm) +
                                 " or later, and this is '" + banner->title() + "'");
  Expected<std::unique_ptr<MemoryBuffer>> buffer = readInput(path);
  if (!buffer)
    return buffer.takeError();
  Expected<Input> input = loadInputAsText(**buffer, *clang, options);
  if (!input)
    return input.takeError();
  return keepUntilExit(std::move(*input));
}

Expected<Input &> loadFile(const Tool &tool, StringRef path, const SplitOptions &options) {
  Expected<std::unique_ptr<MemoryBuffer>> buffer = readInput(path);
  if (!buffer)
    return buffer.takeError();
  Expected<Input> input = loadInput(*keepUntilExit(std::move(*buffer)), options, tool.journal());
  if (!input)
    return input.takeError();
  return keepUntilExit(std::move(*input));
}

SearchFlags::SearchFlags(StringRef prefix)
    : maxDepth(names.save(prefix + "max-depth"), cl::init(SearchOptions().maxDepth),
               cl::desc("How often the search may branch (default 8, at most 16)")),
      largeThreshold(
          names.save(prefix + "large-threshold"), cl::init(SearchOptions().largeThreshold),
          cl::desc("A cluster is large above this many even shares (default 2; 0: never)")),
      mergeThreshold(names.save(prefix + "merge-threshold"),
                     cl::init(SearchOptions().mergeThreshold),
                     cl::desc("A large cluster joins a part with this much of it (default 0.7)")),
      noExternalizeGlobals(names.save(prefix + "no-externalize-globals"),
                           cl::desc("Copy local variables to the parts that use them")),
      noExternalizeAddressTaken(names.save(prefix + "no-externalize-address-taken"),
                                cl::desc("Let the search copy address-taken local functions")) {}

} // namespace kerf
