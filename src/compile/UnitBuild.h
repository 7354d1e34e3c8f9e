#pragma once

#include "compile/Build.h"
#include "plan/Units.h"

namespace kerf {

/// Compiles an optimized module function by function, callees first.
class UnitBuild final : public Build {
public:
  /// If the units turn out not to make up the module's code, this is told why, and takes over.
  using Retry = std::function<Error(TaskId self, const std::string &reason)>;

  /// Without `retry` the build then reads `input` again, and compiles it whole. So `input` must
  /// outlive the build.
  UnitBuild(llvm::MemoryBufferRef input, const BuildContext &context, Retry retry = {})
      : input(input), context(context), retry(std::move(retry)) {}

  /// The module is a group whose optimizing has been started. `border` is what `GroupCalls` says of
  /// it.
  void finishOptimizing(TaskRequest border);

  Error cut(std::unique_ptr<Program> program) override;
  void schedule(std::optional<TaskId> origin, Done done) override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

private:
  struct Piece {
    Unit unit;
    Timeline::Task record;
    /// The callees lack their summaries' contents until these are known.
    TaskRequest request;
    Renaming renaming;
    TaskResult result;
  };

  Error lower(std::unique_ptr<Program> &program);
  Error cutIntoUnits(Program &program);
  std::optional<TaskRequest> takeRequest(uint32_t unit);
  void accept(uint32_t unit, TaskResult result);
  void giveUp(uint32_t unit, const llvm::Twine &reason);
  Error finish(TaskId self, Done done);
  std::vector<PieceObject> objects() const;

  llvm::MemoryBufferRef input;
  const BuildContext &context;
  Retry retry;
  /// The work is that of each unit.
  TaskRequest outside;
  /// This is what the back end made of the whole module, if it had to see that before the cut.
  TaskResult lowered;
  /// This is kept only because freeing it takes time.
  std::unique_ptr<Program> spent;
  std::vector<Piece> pieces;
  llvm::StringMap<std::string> localNames;

  std::mutex mutex;
  /// These come from the units that are done. The summaries are by the names in the program.
  llvm::StringMap<std::string> summaries;
  Maxima maxima = {};
  /// This is the lowest unit that needs the whole module. Later units are of no more use. Earlier
  /// ones are still compiled, so that the reason does not depend on the timing.
  uint32_t firstGivenUp = UINT32_MAX;
  /// If the module is to be one unit, this says why.
  std::string reasonToStayWhole;
};

} // namespace kerf
