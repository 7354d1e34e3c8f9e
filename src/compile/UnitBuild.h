#pragma once

#include "compile/Build.h"
#include "plan/Units.h"

#include <mutex>

namespace kerf {

/// Compiles an optimized module in buckets of functions, callees first.
class UnitBuild final : public Build {
public:
  /// `given` is what `GroupCalls` says of the module's calls into and out of other groups.
  UnitBuild(const BuildContext &context, TaskRequest given);

  Error cut(std::unique_ptr<Program> program) override;
  StepGraph compile() override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

  /// Once the steps are done, this says why the units do not make up the module's code, if so.
  llvm::StringRef failure() const { return reasonToGiveUp; }
  /// After a conflict between their objects, no other cut will do either.
  llvm::StringRef conflict() const { return context.backEnd.findConflict(objects()); }

private:
  struct Piece {
    Unit unit;
    Timeline::Task record;
    /// The callees lack their facts until these are known.
    TaskRequest request;
    Renaming renaming;
    TaskResult result;
  };

  StepGraph compileUnit(uint32_t unit);
  void accept(uint32_t unit, TaskResult result);
  void giveUp(uint32_t unit, const llvm::Twine &reason);
  std::vector<PieceObject> objects() const;

  const BuildContext &context;
  TaskRequest border;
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
