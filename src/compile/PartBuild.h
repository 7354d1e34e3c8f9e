#pragma once

#include "compile/Build.h"

namespace kerf {

/// Returns why the optimized module cannot be compiled in units, or nothing.
std::string findReasonForParts(const Index &index, const BuildContext &context, bool isLowered);

/// Compiles an optimized module in parts, each of which has copies of its callees. That repeats
/// work, but asks nothing of a back end.
class PartBuild final : public Build {
public:
  PartBuild(const BuildContext &context, llvm::StringRef reasonToStayWhole)
      : context(context), reasonToStayWhole(reasonToStayWhole) {}

  Error cut(std::unique_ptr<Program> program) override;
  StepGraph compile() override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

private:
  struct Piece {
    Timeline::Task record;
    ExtractedPiece extracted;
    TaskResult result;
  };

  const BuildContext &context;
  std::vector<Piece> pieces;
  llvm::StringMap<std::string> localNames;
  bool foldsCopies = false;
  /// If the module has to be one part, this says why.
  std::string reasonToStayWhole;
};

} // namespace kerf
