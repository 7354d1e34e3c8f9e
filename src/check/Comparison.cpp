#include "check/Comparison.h"

#include "check/Cubin.h"
#include "check/EmbeddedCode.h"
#include "check/Kernels.h"
#include "check/SameCode.h"
#include "support/Demangle.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

struct CodeObject {
  Image image;
  Kernels kernels;
};

struct Side {
  std::vector<std::string> files;
  /// A program has a code object for each source and architecture, in the order of the sources.
  std::map<std::string, std::vector<CodeObject>> byArchitecture;
  std::map<std::string, std::vector<Cubin>> cubins;

  Error read(StringRef output);
};

Error Side::read(StringRef output) {
  if (Error error = findCodeObjects(output).moveInto(files))
    return error;
  for (const std::string &file : files) {
    if (isCubin(file)) {
      Expected<Cubin> cubin = Cubin::read(file);
      if (!cubin)
        return cubin.takeError();
      if (std::string architecture = cubin->architecture; !cubin->kernels.empty())
        cubins[architecture].push_back(std::move(*cubin));
      continue;
    }
    Expected<Image> image = Image::load(file);
    Expected<Kernels> kernels = image ? readKernels(*image) : image.takeError();
    if (!kernels)
      return kernels.takeError();
    if (std::string architecture = kernels->architecture; !kernels->byName.empty())
      byArchitecture[architecture].push_back({std::move(*image), std::move(*kernels)});
  }
  return Error::success();
}

struct Figure {
  StringLiteral name;
  uint64_t KernelFacts::*value;
};

constexpr Figure figures[] = {{"scratch", &KernelFacts::scratch},
                              {"LDS", &KernelFacts::lds},
                              {"VGPRs", &KernelFacts::vgprs},
                              {"AGPRs", &KernelFacts::agprs},
                              {"SGPRs", &KernelFacts::sgprs},
                              {"spilled VGPRs", &KernelFacts::vgprSpills},
                              {"spilled SGPRs", &KernelFacts::sgprSpills}};

/// Where the waves cannot be counted, any more registers may cost one.
bool mayLoseWaves(const KernelFacts &plain, const KernelFacts &ours) {
  return !ours.waves && (ours.vgprs > plain.vgprs || ours.sgprs > plain.sgprs);
}

bool isWorse(const KernelFacts &plain, const KernelFacts &ours) {
  return ours.waves < plain.waves || mayLoseWaves(plain, ours) || ours.scratch > plain.scratch ||
         ours.lds > plain.lds || (ours.hasDynamicStack && !plain.hasDynamicStack);
}

void addChange(std::vector<std::string> &changes, StringRef name, uint64_t before, uint64_t after) {
  if (before != after)
    changes.push_back((name + " " + Twine(after) + " instead of " + Twine(before)).str());
}

std::vector<std::string> changedFigures(const KernelFacts &plain, const KernelFacts &ours) {
  std::vector<std::string> changes;
  addChange(changes, "waves", plain.waves.value_or(0), ours.waves.value_or(0));
  if (mayLoseWaves(plain, ours))
    changes.emplace_back("perhaps fewer waves, which kerf cannot count on this processor");
  for (const Figure &figure : figures)
    addChange(changes, figure.name, plain.*figure.value, ours.*figure.value);
  if (ours.hasDynamicStack != plain.hasDynamicStack)
    changes.emplace_back(ours.hasDynamicStack ? "a dynamic stack" : "no dynamic stack");
  // A descriptor repeats the figures.
  if (changes.empty() && ours.descriptor != plain.descriptor)
    changes.emplace_back("another descriptor");
  if (ours.metadata != plain.metadata)
    changes.emplace_back("other metadata");
  return changes;
}

class Tally {
public:
  template <class Code> using ByArchitecture = std::map<std::string, std::vector<Code>>;

  template <class Code> void addAll(ByArchitecture<Code> &plain, ByArchitecture<Code> &ours) {
    for (const std::string &architecture : make_first_range(ours))
      plain.try_emplace(architecture);
    for (auto &[architecture, expected] : plain) {
      std::vector<Code> &actual = ours[architecture];
      expected.resize(std::max(expected.size(), actual.size()));
      actual.resize(expected.size());
      for (auto [one, other] : zip_equal(expected, actual))
        add(one, other, architecture);
    }
  }
  Comparison finish();

private:
  void add(CodeObject &plain, CodeObject &ours, StringRef architecture);
  void add(const Cubin &plain, const Cubin &ours, StringRef architecture);
  void name(StringRef kernel, StringRef architecture, const Twine &finding, size_t &count) {
    lines.push_back((readableName(kernel) + " for " + architecture + " " + finding).str());
    ++count;
  }

  std::vector<std::string> lines;
  size_t same = 0, unknown = 0, different = 0, worse = 0;
};

void Tally::add(CodeObject &plain, CodeObject &ours, StringRef architecture) {
  CodeComparer comparer(plain.image, ours.image);
  for (const auto &[kernel, theirs] : plain.kernels.byName) {
    auto found = ours.kernels.byName.find(kernel);
    if (found == ours.kernels.byName.end()) {
      name(kernel, architecture, "is missing", worse);
      continue;
    }
    const KernelFacts &own = found->second;
    if (theirs.entry && !own.entry) {
      name(kernel, architecture, "is missing its descriptor", worse);
      continue;
    }
    Likeness code = theirs.entry && own.entry ? comparer.compare(*theirs.entry, *own.entry)
                                              : Likeness{Likeness::Kind::Unknown};
    if (theirs.mayCallIndirectly)
      code.add(comparer.compareExportedTables());
    std::vector<std::string> changes = changedFigures(theirs, own);
    if (code.kind == Likeness::Kind::Different)
      changes.push_back(code.culprit == kernel ? "other code"
                        : code.culprit.empty() ? "other data"
                                               : "another " + readableName(code.culprit));

    if (isWorse(theirs, own))
      name(kernel, architecture, "is worse: " + join(changes, ", "), worse);
    else if (!changes.empty())
      name(kernel, architecture, "differs: " + join(changes, ", "), different);
    else if (code.kind == Likeness::Kind::Unknown)
      name(kernel, architecture, "has the same figures, but kerf cannot follow its code", unknown);
    else
      ++same;
  }
  for (const std::string &kernel : make_first_range(ours.kernels.byName))
    if (!plain.kernels.byName.contains(kernel))
      name(kernel, architecture, "is not among the plain command's", worse);
}

void Tally::add(const Cubin &plain, const Cubin &ours, StringRef architecture) {
  for (const auto &[kernel, theirs] : plain.kernels) {
    auto found = ours.kernels.find(kernel);
    if (found == ours.kernels.end()) {
      name(kernel, architecture, "is missing", worse);
      continue;
    }
    const CubinKernel &own = found->second;
    std::vector<std::string> changes;
    addChange(changes, "warps", theirs.warps, own.warps);
    addChange(changes, "stack", theirs.stack, own.stack);
    addChange(changes, "shared memory", theirs.shared, own.shared);
    addChange(changes, "registers", theirs.registers, own.registers);
    if (own.code != theirs.code)
      changes.emplace_back("other code");

    if (own.warps < theirs.warps || own.stack > theirs.stack || own.shared > theirs.shared)
      name(kernel, architecture, "is worse: " + join(changes, ", "), worse);
    else if (!changes.empty())
      name(kernel, architecture, "differs: " + join(changes, ", "), different);
    else if (ours.banks != plain.banks)
      name(kernel, architecture, "has the same code, but the module has other data", unknown);
    else
      ++same;
  }
  for (const std::string &kernel : make_first_range(ours.kernels))
    if (!plain.kernels.contains(kernel))
      name(kernel, architecture, "is not among the plain command's", worse);
}

Comparison Tally::finish() {
  size_t all = same + unknown + different + worse;
  if (all == 0)
    return {{"nothing to compare: it has no compiled kernel"}};
  std::string line = (same < all ? utostr(same) + " of "
                      : all > 1  ? "all "
                                 : "") +
                     utostr(all) + (all > 1 ? " kernels" : " kernel") +
                     (same == 1 ? " has" : " have") + " the plain command's code and figures";
  if (worse)
    line += "; the check fails for " + utostr(worse);
  else if (same < all)
    line += "; none is worse";
  lines.push_back(std::move(line));
  return {std::move(lines), worse > 0};
}

} // namespace

Comparison compareKernels(StringRef plain, StringRef kerfs) {
  Side theirs, ours;
  if (Error error = theirs.read(plain))
    return {{"nothing to compare: the plain command's output cannot be read: " +
             toString(std::move(error))}};
  if (Error error = ours.read(kerfs))
    return {{"the check fails, as kerf's output cannot be read: " + toString(std::move(error))},
            /*isWorse=*/true};

  Tally tally;
  tally.addAll(theirs.byArchitecture, ours.byArchitecture);
  tally.addAll(theirs.cubins, ours.cubins);
  return tally.finish();
}

} // namespace kerf
