#pragma once

#include "compile/GroupCalls.h"

namespace kerf {

/// Optimizes a linked module group by group. A worker takes a small group all the way to an object.
/// A large group it only optimizes, and the result gets a build of its own in the same task graph.
/// A group joins that graph once the groups of its shared callees are done.
class GroupBuild final : public Build {
public:
  /// `input` is the module before it was read, and must outlive the build.
  GroupBuild(llvm::MemoryBufferRef input, const BuildContext &context)
      : input(input), context(context) {}

  Error cut(std::unique_ptr<Program> read) override;
  void schedule(std::optional<TaskId> origin, Done done) override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

private:
  struct Piece {
    /// A large group's module is replaced by the optimized one.
    ExtractedPiece extracted;
    /// A large group with a border keeps its module, in case it must stay in one piece after all.
    std::string unoptimized;
    bool staysInOnePiece = false;
    BuildResult result;
    /// A large group has these. The last is the one that counts, and any before it has given up.
    std::vector<std::unique_ptr<Build>> builds;

    std::vector<uint32_t> followers;
    std::atomic<size_t> needsLeft = 0;
    /// This counts the instructions of the longest chain of groups that wait for this one.
    uint64_t workAfter = 0;
    /// This task has completed the piece.
    TaskId lastTask = 0;
    /// Its callers cannot be compiled, since it or one of its needs has a `failure`.
    bool isLost = false;
    std::string failure;
    /// See `TaskResult::foundCallees`. These are the names in the program.
    std::vector<std::string> foundCallees;
  };

  GroupRules rulesOfLink() const;
  void formBuckets();
  Error lower(Work work);
  Error cutIntoPieces();
  const Group &groupOf(uint32_t number) const;
  bool isLarge(const Group &group) const;
  void connectPieces();
  Task makeTask(uint32_t number);
  Error accept(uint32_t number, TaskId self, TaskResult result);
  Error compileInOnePiece(uint32_t number, TaskId origin, llvm::StringRef reason);
  Error buildOptimized(uint32_t number, TaskId origin, bool inParts = false,
                       llvm::StringRef conflict = "");
  Error complete(uint32_t number, TaskId self, llvm::StringRef failure);
  llvm::StringSet<> dropUnusedGroups();
  Error startAgain(TaskId self);
  bool variablesComeLast() const;
  Error countDown(TaskId origin);
  Error scheduleVariables(TaskId origin, const llvm::StringSet<> &demanded);
  Error finish(TaskId self);
  std::vector<PieceObject> objects() const;

  llvm::MemoryBufferRef input;
  const BuildContext &context;

  std::unique_ptr<Program> program;
  /// If the module is one group against the user's wish, this says why.
  std::string reasonToStayWhole;
  /// If shared callees are copied after all, this says why.
  std::string reasonToCopy;
  /// These stay with the indirect calls, since an earlier attempt has found calls of them.
  Symbols foundCallees;
  bool hasLaidOutLds = false, hasRunModulePasses = false;
  std::vector<std::string> warningsOfLowering;
  Grouping grouping;
  std::optional<GroupCalls> calls;
  /// The one piece is the module as it was read, variables and all.
  bool isUncut = false;
  llvm::StringMap<std::string> localNames;
  /// These run in step with the groups, and the last is for the variables.
  std::vector<Piece> pieces;
  /// These are the pieces of attempts that have been given up.
  std::vector<std::vector<Piece>> spent;
  std::atomic<size_t> piecesLeft = 0;
  Done whenDone;
};

} // namespace kerf
