// A build takes one module to objects. The pipeline takes each kind of build through the same
// steps.

#pragma once

#include "compile/TaskRunner.h"
#include "plan/Piece.h"
#include "target/BackEnd.h"
#include "target/Target.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// What all the builds of one compilation share.
struct BuildContext {
  const CompileOptions &options;
  const Target &target;
  const BackEnd &backEnd;
  TaskRunner &tasks;
  /// Reads the text of a module that a task has made.
  std::function<Expected<std::unique_ptr<Program>>(llvm::MemoryBufferRef)> read;

  /// Returns whether an option may give work to a module pass that would otherwise have none.
  bool steersModulePasses() const;
  /// Returns whether the back end's module passes must run before the module is cut into units.
  bool needsLowering(const Index &index) const;
  /// Starts the timeline's record of a piece.
  Timeline::Task describe(const Index &index, const TiedPiece &piece, llvm::StringRef name) const;
};

struct BuildResult {
  std::vector<std::string> objects;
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
  using Done = std::function<Error(TaskId self)>;

  virtual ~Build() = default;

  /// Decides which symbols go together, lays out the pieces, and extracts them.
  virtual Error cut(std::unique_ptr<Program> program) = 0;
  /// Adds the tasks that compile the pieces, from within the task `origin` if there is one. Those
  /// may add more, and the last of all calls `done`.
  virtual void schedule(std::optional<TaskId> origin, Done done) = 0;
  /// Once all tasks are done, joins their objects.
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
