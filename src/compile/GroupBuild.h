#pragma once

#include "compile/Bucketing.h"
#include "compile/GroupCalls.h"
#include "compile/OptimizedBuild.h"

namespace kerf {

/// Optimizes a module group by group. One task takes a small group all the way to an object. A
/// large group is only optimized by it, and then gets a build of its own. A group's step waits for
/// those of its shared callees.
class GroupBuild final : public Build {
public:
  /// `input` is the module before it was read. It and `bucketing` must outlive the build.
  GroupBuild(llvm::StringRef input, const Bucketing &bucketing, const BuildContext &context)
      : input(input), bucketing(bucketing), context(context) {}

  Error cut(std::unique_ptr<Program> read) override;
  StepGraph compile() override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

private:
  struct Piece {
    ExtractedPiece extracted;
    BuildResult result;
    /// A large group has this.
    std::optional<OptimizedBuild> build;
    /// Its callers cannot be compiled, since it or one of its needs has a `failure`.
    bool isLost = false;
    std::string failure;
    /// See `TaskResult::foundCallees`. These are the names in the program.
    std::vector<std::string> foundCallees;
  };

  void formBuckets();
  Error layOutLds();
  Error cutIntoPieces();
  const Group &groupOf(uint32_t number) const;
  bool isLarge(const Group &group) const;
  TaskRequest borderOf(uint32_t number) const;
  StepGraph compileGroup(uint32_t number, bool cutsAgain);
  Expected<StepGraph> accept(uint32_t number, TaskResult result, bool cutsAgain);
  Expected<StepGraph> buildOptimized(uint32_t number, llvm::StringRef module);
  void complete(uint32_t number, llvm::StringRef failure);
  Expected<StepGraph> compileVariables(const llvm::StringSet<> &demanded);
  llvm::StringSet<> dropUnusedGroups();
  Expected<StepGraph> review();
  Expected<StepGraph> startAgain();
  std::vector<PieceObject> objects() const;

  llvm::StringRef input;
  const Bucketing &bucketing;
  const BuildContext &context;
  std::unique_ptr<Program> program;
  Lessons lessons;
  /// This has what was said before the cut.
  BuildResult notes;
  Grouping grouping;
  /// This is absent if the one piece is the module as it was read, variables and all.
  std::optional<GroupCalls> calls;
  llvm::StringMap<std::string> localNames;
  /// These run in step with the groups, and the last is for the variables.
  std::vector<Piece> pieces;
};

} // namespace kerf
