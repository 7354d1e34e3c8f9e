#pragma once

#include "compile/Build.h"
#include "plan/Units.h"

namespace kerf {

/// Compiles an optimized module in buckets of functions, callees first.
class UnitBuild final : public Build {
public:
  /// If the units turn out not to make up the module's code, this is told why, and takes over.
  /// After a conflict between their objects, no other cut will do either.
  using Retry = std::function<Error(TaskId self, const std::string &reason, bool isConflict)>;

  /// `given` is what `GroupCalls` says of the module's calls into and out of other groups.
  UnitBuild(const BuildContext &context, TaskRequest given, Retry retry);

  Error cut(std::unique_ptr<Program> program) override;
  void schedule(std::optional<TaskId> origin, Done done) override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

private:
  struct Piece {
    Unit unit;
    Timeline::Task record;
    /// The callees lack their facts until these are known.
    TaskRequest request;
    Renaming renaming;
    TaskResult result;
  };

  std::optional<TaskRequest> takeRequest(uint32_t unit);
  void accept(uint32_t unit, TaskResult result);
  void giveUp(uint32_t unit, const llvm::Twine &reason);
  Error finish(TaskId self, const Done &done);
  std::vector<PieceObject> objects() const;

  const BuildContext &context;
  TaskRequest border;
  Retry retry;
  std::vector<Piece> pieces;
  llvm::StringMap<std::string> localNames;

  std::mutex mutex;
  /// These come from the units that are done. The facts are by the names in the module.
  llvm::StringMap<std::string> facts;
  Maxima maxima = {};
  /// This is the lowest unit that needs the whole module. Later units are of no more use. Earlier
  /// ones are still compiled, so that the reason does not depend on the timing.
  uint32_t firstGivenUp = UINT32_MAX;
  std::string reasonToGiveUp;
};

} // namespace kerf
