#include "compile/Bucketing.h"

#include "plan/LinkGroups.h"
#include "plan/OpenMpRuntime.h"
#include "plan/SourceBuckets.h"

using namespace llvm;

namespace kerf {
namespace {

bool isBucket(const Group &group) {
  return any_of(group.ties, [](Tie tie) { return tie.reason == Reason::Bucket; });
}

/// Returns why a link's callers cannot be compiled apart from their callees, or nothing.
std::string findObstacleToSummaries(const CompileOptions &options) {
  for (StringRef option : options.codegen.llvmOptions)
    if (option.contains("closed-world") || option.contains("function-calls"))
      return "'" + option.str() + "' needs every function beside its callers";
  return options.toolchain.obstacleToStandIns;
}

class LinkBucketing final : public Bucketing {
  Grouping form(Program &program, const BuildContext &context, bool isWhole,
                const Lessons &lessons) const override {
    if (isWhole)
      return formGroups(program.index(), context.target, /*whole=*/true);
    if (isOpenMp(program.index()))
      return formRegionGroups(program.index(), context.target, context.options.bucketSize,
                              context.options.partsRegions);
    const CompileOptions &options = context.options;
    bool hasSummaries = lessons.reasonToCopy.empty() && findObstacleToSummaries(options).empty();
    return formLinkGroups(program, context.target,
                          {.internalizesFunctions = options.codegen.internalizesFunctions(),
                           .untying = !context.target.mergesObjects ? Untying::None
                                      : hasSummaries                ? Untying::BySummaries
                                                                    : Untying::ByCopying,
                           .largeWeight = options.bucketSize,
                           .foundCallees = lessons.foundCallees});
  }

  StringRef reasonToStayWhole(const Index &index, const BuildContext &context) const override {
    return isOpenMp(index)
               ? reasonForOneRegionGroup(index, context.target, context.options.partsRegions)
               : "";
  }

  /// A bucket that has grown for the sake of its copies is not worth it.
  bool cutsAgain(const Index &, const Grouping &grouping, const Group &group,
                 const CompileOptions &) const override {
    return grouping.rules.untying == Untying::None || !isBucket(group);
  }

  /// Warnings that name neither a function nor a place cannot be told apart, and lld gives one for
  /// each case.
  bool repeats(StringRef warning) const override {
    return warning.contains("<unknown>:0:0") && !warning.contains('\'');
  }
};

class SourceBucketing final : public Bucketing {
public:
  SourceBucketing(const ClangJob &job, bool mayGrow)
      : rules{true, job.endsInBitcode, job.internalizes()}, mayGrow(mayGrow) {}

private:
  Grouping form(Program &program, const BuildContext &context, bool isWhole,
                const Lessons &) const override {
    const Index &index = program.index();
    // Before they are linked, OpenMP's kernels are all entangled by the inline functions that they
    // share. A user who has them parted wants quick edits above all, so those buckets do not grow.
    GroupRules own = rules;
    own.copiesRuntime = isOpenMp(index) && context.options.partsRegions && !isWhole;
    Grouping grouping =
        formGroups(index, context.target, isWhole || (isOpenMp(index) && !own.copiesRuntime), own);
    packUnoptimized(index, grouping, context.options.bucketSize, mayGrow && !own.copiesRuntime);
    return grouping;
  }

  /// A small source is not worth the second compiler that its variables would need.
  bool leavesUncut(const Grouping &grouping) const override { return grouping.groups.size() <= 1; }

  /// That is worth it only for several kernels that something ties. A bucket has merely grown.
  bool cutsAgain(const Index &index, const Grouping &, const Group &group,
                 const CompileOptions &options) const override {
    return !rules.endsInBitcode && Target::create(index.triple)->mergesObjects &&
           options.codegen.optimizerLevel > 0 && !isBucket(group) &&
           count_if(group.symbols, [&](SymbolId id) { return index[id].isKernel(); }) > 1;
  }

  GroupRules rules;
  bool mayGrow;
};

} // namespace

std::unique_ptr<Bucketing> createLinkBucketing() { return std::make_unique<LinkBucketing>(); }

std::unique_ptr<Bucketing> createSourceBucketing(const ClangJob &job, bool mayGrow) {
  return std::make_unique<SourceBucketing>(job, mayGrow);
}

} // namespace kerf
