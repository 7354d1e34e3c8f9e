#include "compile/OptimizedBuild.h"

#include "compile/PartBuild.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral copying = "compiling a large bucket with copies of its callees, because ";

/// The module passes also replace variadic functions, for which there can be no stand-in.
static bool needsModulePasses(const Index &index, const BuildContext &context) {
  auto mayBeVariadic = [&](const Symbol &symbol) {
    return context.target.countsCallees && symbol.hasBody() && symbol.hasUnusualParameters;
  };
  return context.needsLowering(index) || any_of(index.symbols, mayBeVariadic);
}

Error OptimizedBuild::lower(std::unique_ptr<Program> &program) {
  TaskRequest request{.module = program->bytes().str(), .work = Work::RunModulePasses};
  program.reset();
  Expected<TaskResult> result = context.tasks.answerNow(std::move(request));
  if (!result)
    return result.takeError();
  notes.warnings = std::move(result->warnings);
  return context.read(result->code).moveInto(program);
}

Error OptimizedBuild::cut(std::unique_ptr<Program> program) {
  bool isLowered = isProgram && needsModulePasses(program->index(), context);
  if (Error error = isLowered ? lower(program) : Error::success())
    return error;
  std::string reason = findReasonForParts(program->index(), context, isLowered);
  if (reason.empty()) {
    text = border.hasBorder() ? "" : program->bytes();
    auto own = std::make_unique<UnitBuild>(context, border);
    units = own.get();
    builds.push_back(std::move(own));
  } else if (border.hasBorder()) {
    reasonNotToCut = reason;
    return Error::success();
  } else {
    notes.choices.push_back(copying.str() + reason);
    builds.push_back(std::make_unique<PartBuild>(context, ""));
  }
  return builds.back()->cut(std::move(program));
}

StepGraph OptimizedBuild::compile() {
  StepGraph graph = builds.back()->compile();
  if (units)
    graph.then([this](StepContext &) { return review(); });
  return graph;
}

Expected<StepGraph> OptimizedBuild::review() {
  StringRef conflict = units->failure().empty() ? units->conflict() : "";
  StringRef reason = conflict.empty() ? units->failure() : conflict;
  if (reason.empty() || border.hasBorder()) {
    failure = reason;
    return StepGraph();
  }
  if (conflict.empty())
    notes.fallbacks.push_back((copying + reason).str());
  Build &parts = *builds.emplace_back(std::make_unique<PartBuild>(context, conflict));
  Expected<std::unique_ptr<Program>> program = context.read(text);
  if (Error error = program ? parts.cut(std::move(*program)) : program.takeError())
    return error;
  return parts.compile();
}

Expected<BuildResult> OptimizedBuild::merge(const Visibilities &visibilities) {
  Expected<BuildResult> result = builds.back()->merge(visibilities);
  if (result) {
    result->warnings.insert(result->warnings.begin(), notes.warnings.begin(), notes.warnings.end());
    append_range(result->fallbacks, notes.fallbacks);
    result->choices = notes.choices;
  }
  return result;
}

} // namespace kerf
