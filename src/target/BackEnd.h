// What each target does with the code that LLVM generates, to make a code object of it.

#pragma once

#include "cache/Key.h"
#include "index/Program.h"
#include "target/CodegenOptions.h"
#include "target/Task.h"

namespace kerf {

using Visibilities = llvm::StringMap<Visibility>;

struct PieceObject {
  llvm::StringRef bytes;
  const Renaming *renaming;
  bool hasFunctions;
  /// The objects are laid out in the order of their places.
  uint32_t place;
};

struct JoinOptions {
  /// This is the layout's `localNames`.
  const llvm::StringMap<std::string> &localNames;
  /// The linker has given these symbols a narrower visibility than their IR has.
  const Visibilities &visibilities;
};

class BackEnd {
public:
  /// Returns the names of the programs that the processor's back end runs. The last is its linker.
  static llvm::SmallVector<llvm::StringRef, 2> toolNames(llvm::StringRef cpu);
  /// `tools` are the paths of those programs.
  static std::unique_ptr<BackEnd> create(llvm::StringRef cpu, std::vector<std::string> tools);

  explicit BackEnd(std::vector<std::string> tools) : tools(std::move(tools)) {}
  virtual ~BackEnd() = default;

  virtual bool accepts(const llvm::Triple &triple) const = 0;
  /// Adds to `options` what the module decides.
  virtual void completeOptions(const Index &, CodegenOptions &) const {}

  /// Turns what LLVM generated for a piece into an object.
  virtual Error assemble(const CodegenOptions &, TaskResult &) const { return Error::success(); }
  /// Returns all that `assemble` depends on, besides the piece and the options.
  virtual Key assemblerKey() const { return Key("assembler"); }

  virtual bool hasFunctions(llvm::StringRef /*object*/) const { return false; }
  /// This is asked only of a target that `mergesObjects`.
  virtual std::vector<std::string> undefinedSymbols(llvm::StringRef /*object*/) const { return {}; }
  /// Returns why the objects cannot be joined, or nothing.
  virtual llvm::StringRef findConflict(llvm::ArrayRef<PieceObject>) const { return ""; }
  /// Returns the objects that the linker is given.
  virtual Expected<std::vector<std::string>> join(llvm::ArrayRef<PieceObject> objects,
                                                  const JoinOptions &options) const = 0;

  /// The objects' files and `-o` follow these words.
  virtual std::vector<std::string> linkCommand(const CodegenOptions &options) const = 0;
  virtual llvm::StringRef objectExtension() const = 0;

  const std::vector<std::string> tools;
};

} // namespace kerf
