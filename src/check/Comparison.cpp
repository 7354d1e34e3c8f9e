#include "check/Comparison.h"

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

  Error read(StringRef output);
};

Error Side::read(StringRef output) {
  if (Error error = findCodeObjects(output).moveInto(files))
    return error;
  for (const std::string &file : files) {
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

std::vector<std::string> changedFigures(const KernelFacts &plain, const KernelFacts &ours) {
  std::vector<std::string> changes;
  auto add = [&](StringRef name, uint64_t before, uint64_t after) {
    if (before != after)
      changes.push_back((name + " " + Twine(after) + " instead of " + Twine(before)).str());
  };
  add("waves", plain.waves.value_or(0), ours.waves.value_or(0));
  if (mayLoseWaves(plain, ours))
    changes.emplace_back("perhaps fewer waves, which kerf cannot count on this processor");
  for (const Figure &figure : figures)
    add(figure.name, plain.*figure.value, ours.*figure.value);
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
  void add(CodeObject &plain, CodeObject &ours, StringRef architecture);
  Comparison finish();

private:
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

  for (const std::string &architecture : make_first_range(ours.byArchitecture))
    theirs.byArchitecture.try_emplace(architecture);
  Tally tally;
  for (auto &[architecture, expected] : theirs.byArchitecture) {
    std::vector<CodeObject> &actual = ours.byArchitecture[architecture];
    expected.resize(std::max(expected.size(), actual.size()));
    actual.resize(expected.size());
    for (auto [one, other] : zip_equal(expected, actual))
      tally.add(one, other, architecture);
  }
  return tally.finish();
}

} // namespace kerf
