#pragma once

#include "compile/Bucketing.h"
#include "compile/Build.h"
#include "store/History.h"
#include "text/TextIndexer.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// Takes one module to one object, in buckets. Every link, device job and `kerf compile` has one.
class Compilation {
public:
  /// If `bucketing` is null, the module is optimized already. Its misses are explained by `topic`.
  Compilation(CompileOptions options, std::unique_ptr<BackEnd> backEnd,
              std::unique_ptr<Bucketing> bucketing, History::Topic topic)
      : options(std::move(options)), backEnd(std::move(backEnd)), bucketing(std::move(bucketing)),
        topic(std::move(topic)) {}

  /// Indexes the module, after which the options are fixed. `module` must outlive the steps.
  /// `text` is what it prints as, or is empty if the toolchain's clang is yet to print it.
  Error read(llvm::MemoryBufferRef module, llvm::StringRef text, const TextIndexOptions &kind);
  /// This may be called between `read` and the steps.
  const Index &index() const { return program->index(); }
  /// Adds the steps that follow `read`, and that end with the `result`. `name` is the module's.
  void addSteps(StepGraph &graph, llvm::StringRef name);
  /// Returns the line that tells the user what was done in one bucket instead of many.
  std::string note() const;

  CompileOptions options;
  const std::unique_ptr<BackEnd> backEnd;
  /// The linker has given these symbols a narrower visibility than their IR has.
  Visibilities visibilities;
  /// This counts the module's instructions.
  uint64_t instructions = 0;
  BuildResult result;

private:
  Error cut(Result &own);

  std::unique_ptr<Bucketing> bucketing;
  History::Topic topic;
  llvm::MemoryBufferRef input;
  std::unique_ptr<Program> program;
  std::unique_ptr<Target> target;
  std::optional<TaskSteps> tasks;
  std::optional<BuildContext> context;
  std::unique_ptr<Build> build;
};

} // namespace kerf
