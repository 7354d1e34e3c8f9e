// The engine's two ways to split, up to the point where parts can be extracted.

#pragma once

#include "ir/Extract.h"
#include "kerf/Split.h"
#include "plan/CallGraph.h"
#include "plan/Plan.h"

namespace kerf {

/// A program that is ready to be split for its target.
struct Input {
  std::unique_ptr<NativeProgram> program;
  std::unique_ptr<Target> target;

  const Index &index() const { return program->index(); }
  llvm::StringRef name() const { return program->source().name(); }
};

/// `triple`, unless empty, overrides the module's.
Expected<Input> loadInput(Expected<Source> source, const SplitOptions &options,
                          llvm::StringRef triple = "", llvm::StringRef cpu = "");
Expected<Input> loadInput(llvm::MemoryBufferRef buffer, const SplitOptions &options,
                          const Journal &journal = {});

/// `plan.parts`, `layout.pieces` and `categories` run in step.
struct Split {
  Plan plan;
  Layout layout;
  /// Only of images.
  std::vector<std::string> categories;
  /// What the plan's nodes are numbers in. Of images it has only the nodes.
  CallGraph graph;
  /// Only of linkable parts.
  std::unique_ptr<Ties> ties;
};

/// The functions that were placed in a part, as opposed to those that came with them.
Symbols rootsOf(const Index &index, const Split &split, size_t part);

Error validate(unsigned parts, const SearchOptions &options);

Expected<Split> planLinkable(Input &input, unsigned parts, const SplitOptions &options,
                             const LinkOptions &linkOptions = {});

Expected<Split> planByCategory(Input &input, Categorizer categorize, const SplitOptions &options);

/// Groups kernels by the first of `attributes` that each has; those with none form one group.
/// With no attributes, each kernel is a group. With `likeLlvm`, a kernel whose name or value is
/// empty or missing joins the first kernel's group, as in LLVM 22.1's llvm-split.
Expected<Split> planByKernel(Input &input, llvm::ArrayRef<llvm::StringRef> attributes,
                             const SplitOptions &options, bool likeLlvm = false);

} // namespace kerf
