#pragma once

#include "compile/UnitBuild.h"
#include "target/Task.h"

namespace kerf {

/// Compiles an optimized module in units or, where those will not do, in parts.
class OptimizedBuild final : public Build {
public:
  /// The module is a whole program, on which kerf's own LLVM may first run the module passes.
  explicit OptimizedBuild(const BuildContext &context) : context(context), isProgram(true) {}
  /// The module is a group. `border` is what `GroupCalls` says of its calls across groups.
  OptimizedBuild(const BuildContext &context, TaskRequest border)
      : context(context), border(std::move(border)) {}

  Error cut(std::unique_ptr<Program> program) override;
  StepGraph compile() override;
  Expected<BuildResult> merge(const Visibilities &visibilities) override;

  /// Parts would need the bodies of the callees in other groups. So a module with a border has no
  /// object if it cannot be cut into units, or if those fail. These say why.
  std::string reasonNotToCut, failure;

private:
  Error lower(std::unique_ptr<Program> &program);
  Expected<StepGraph> review();

  const BuildContext &context;
  TaskRequest border;
  bool isProgram = false;
  std::string text;
  /// The last is the one that counts, and any before it has given up.
  std::vector<std::unique_ptr<Build>> builds;
  UnitBuild *units = nullptr;
  BuildResult notes;
};

} // namespace kerf
