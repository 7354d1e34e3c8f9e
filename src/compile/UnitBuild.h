#pragma once

#include "compile/Build.h"
#include "plan/Units.h"

namespace kerf {

/// Compiles an optimized module function by function, callees first.
class UnitBuild final : public Build {
public:
  /// `input` must outlive the build, which reads it again if it has to be compiled whole.
  UnitBuild(llvm::MemoryBufferRef input, const BuildContext &context)
      : input(input), context(context) {}

  Error cut(std::unique_ptr<Program> program) override;
  void schedule() override { schedule(std::nullopt, nullptr); }
  /// Adds the tasks from within the task `origin`. The last of them calls `done`.
  void schedule(std::optional<TaskId> origin, std::function<Error(TaskId)> done);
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

  bool needsLowering(const Index &index) const;
  Error lower(std::unique_ptr<Program> &program);
  Error cutIntoUnits(Program &program);
  std::optional<TaskRequest> takeRequest(uint32_t unit);
  void accept(uint32_t unit, TaskResult result);
  void giveUp(uint32_t unit, const llvm::Twine &reason);
  Error finish(TaskId self, std::function<Error(TaskId)> done);
  std::vector<PieceObject> objects() const;

  llvm::MemoryBufferRef input;
  const BuildContext &context;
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
