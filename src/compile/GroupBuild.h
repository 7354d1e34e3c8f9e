#pragma once

#include "compile/Build.h"
#include "plan/Groups.h"

namespace kerf {

/// Optimizes a linked module group by group. A worker takes a small group all the way to an object.
/// A large group it only optimizes, and the result gets a build of its own in the same task graph.
class GroupBuild final : public Build {
public:
  /// `input` must outlive the build, which reads it again if it has to be optimized whole.
  GroupBuild(llvm::MemoryBufferRef input, const BuildContext &context)
      : input(input), context(context) {}

  Error cut(std::unique_ptr<Program> read) override;
  void schedule(std::optional<TaskId> origin, Done done) override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

private:
  struct Piece {
    /// A large group's module is replaced by the optimized one.
    ExtractedPiece extracted;
    /// A piece has one object, unless it is a large group on a target that merges none.
    BuildResult result;
    /// A large group has these. The last is the one that counts, and any before it has given up.
    std::vector<std::unique_ptr<Build>> builds;
  };

  void formBuckets();
  bool isLarge(const Group &group) const;
  Task makeTask(const Group &group, Piece &piece, Done done);
  Error buildOptimized(Piece &piece, TaskId origin, const Done &done, bool inParts = false);
  Error scheduleVariables(TaskId origin);
  Error finish(TaskId self);
  std::vector<PieceObject> objects() const;

  llvm::MemoryBufferRef input;
  const BuildContext &context;

  std::unique_ptr<Program> program;
  /// If the module is one group against the user's wish, this says why.
  std::string reasonToStayWhole;
  Grouping grouping;
  const Group *largest = nullptr;
  /// The one piece is the module as it was read, variables and all.
  bool isUncut = false;
  llvm::StringMap<std::string> localNames;
  /// These run in step with the groups, and the last is for the variables.
  std::vector<Piece> pieces;
  std::atomic<size_t> groupsLeft = 0;
  Done whenDone;
};

} // namespace kerf
