// A build takes one module to one object, by a graph of steps.

#pragma once

#include "compile/Options.h"
#include "compile/TaskSteps.h"
#include "steps/Step.h"
#include "steps/Timeline.h"
#include "target/BackEnd.h"
#include "target/Target.h"

namespace kerf {

/// What all the builds of one compilation share.
struct BuildContext {
  const CompileOptions &options;
  const Target &target;
  const BackEnd &backEnd;
  const TaskSteps &tasks;
  /// Errors call the module by this name.
  llvm::StringRef name;

  /// Reads the text of a module that a task has made.
  Expected<std::unique_ptr<Program>> read(llvm::StringRef text) const;
  /// Returns whether an option may give work to a module pass that would otherwise have none.
  bool steersModulePasses() const;
  /// Returns whether the back end's module passes must run before the module is cut into units.
  bool needsLowering(const Index &index) const;
  /// Starts the timeline's record of a piece.
  Timeline::Task describe(const Index &index, const TiedPiece &piece, llvm::StringRef name) const;
};

struct BuildResult {
  std::string object;
  /// The back end's warnings are in the order of the pieces, whether they come from the cache or
  /// not.
  std::vector<std::string> warnings;
  /// Each of these says what was done as one piece instead of many, and why.
  std::vector<std::string> fallbacks;
  /// These go to `Timeline::choices`.
  std::vector<std::string> choices;
  /// A build of units also tells of its functions, for the callers in other groups.
  std::vector<Summary> summaries;
  Maxima maxima = {};
};

class Build {
public:
  virtual ~Build() = default;

  /// Decides which symbols go together, lays out the pieces, and extracts them.
  virtual Error cut(std::unique_ptr<Program> program) = 0;
  /// Returns the steps that compile the pieces.
  virtual StepGraph compile() = 0;
  /// Once those are done, joins their objects.
  virtual Expected<BuildResult> merge(const Visibilities &visibilities) = 0;
};

struct ExtractedPiece {
  std::string module;
  Renaming renaming;
};

/// Extracts the pieces in the form that cache keys need. See `ExtractOptions::forMerging`.
Expected<std::vector<ExtractedPiece>> extractForKeys(Program &program, const Layout &layout,
                                                     bool forMerging);

} // namespace kerf
