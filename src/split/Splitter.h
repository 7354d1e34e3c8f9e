// The two ways to split a module, up to the point where pieces can be extracted.

#pragma once

#include "ir/NativeProgram.h"
#include "kerf/Options.h"
#include "plan/CallGraph.h"
#include "plan/Plan.h"

namespace kerf {

/// An input is a program that is ready to be split for its target.
struct Input {
  std::unique_ptr<Program> program;
  std::unique_ptr<Target> target;
  /// Returns each symbol's weight.
  std::function<std::vector<Weight>()> weigh;
  /// See `LinkOptions::isLowered`.
  bool isLowered = true;

  const Index &index() const { return program->index(); }
  llvm::StringRef name() const { return program->name(); }
  /// This is only for an input that `loadInput` has made.
  NativeProgram &native() const { return static_cast<NativeProgram &>(*program); }
};

/// `triple`, unless it is empty, overrides the module's.
Expected<Input> loadInput(Expected<Source> source, const SplitOptions &options,
                          llvm::StringRef triple = "", llvm::StringRef cpu = "");
Expected<Input> loadInput(llvm::MemoryBufferRef buffer, const SplitOptions &options,
                          const Journal &journal = {});

/// Reads another LLVM's module by way of that LLVM's `clang`. A function's cost is then its number
/// of instructions.
Expected<Input> loadInputAsText(llvm::MemoryBufferRef buffer, const std::string &clang,
                                const SplitOptions &options);

/// `plan.parts`, `layout.pieces` and `categories` have one entry for each piece, in the same order.
struct Split {
  Plan plan;
  Layout layout;
  /// Only images have categories.
  std::vector<std::string> categories;
  /// The plan's nodes are places in this graph. For images it has only the nodes.
  CallGraph graph;
  /// Only linkable parts have ties.
  std::unique_ptr<PartTies> ties;
};

/// Returns the functions that were placed in a piece, as opposed to those that came with them.
Symbols rootsOf(const Index &index, const Split &split, size_t part);

Error validate(unsigned parts, const SearchOptions &options);

Expected<Split> planLinkable(Input &input, unsigned parts, const SplitOptions &options,
                             LinkOptions linkOptions = {});

/// `categorize` names the image that a function is a root of, if it is one.
Expected<Split> planByCategory(Input &input,
                               llvm::function_ref<std::optional<std::string>(SymbolId)> categorize,
                               const SplitOptions &options);

/// A kernel's category is the value of the first of `attributes` that it has, and those with none
/// form one more. With no attributes, each kernel is a category. With `likeLlvm`, a kernel whose
/// name or value is empty or missing joins the first kernel, as in LLVM 22.1's llvm-split.
Expected<Split> planByKernel(Input &input, llvm::ArrayRef<llvm::StringRef> attributes,
                             const SplitOptions &options, bool likeLlvm = false);

} // namespace kerf
