// What each target does with the code that LLVM generates, to make a code object of it.

#pragma once

#include "index/Program.h"
#include "target/CodegenOptions.h"

#include "llvm/ADT/StringExtras.h"

namespace llvm {
class Module;
} // namespace llvm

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
  /// Identical copies of a function become one, which moves the code around them.
  bool foldsCopies = false;
};

class BackEnd {
public:
  /// Returns the name of the program that makes a code object for the processor.
  static llvm::StringRef linkerName(llvm::StringRef cpu);
  static std::unique_ptr<BackEnd> create(llvm::StringRef cpu);

  virtual ~BackEnd() = default;

  virtual bool accepts(const llvm::Triple &triple) const = 0;
  /// Adds to `options` what the module decides.
  virtual void completeOptions(const Index &, CodegenOptions &) const {}

  /// Readies the module of a `kerf compile` for the cut. Returns why the code of its pieces could
  /// not be joined, or nothing.
  virtual llvm::StringRef prepare(llvm::Module &) { return ""; }

  virtual bool hasFunctions(llvm::StringRef /*object*/) const { return false; }
  /// This is asked only of a target that `mergesObjects`.
  virtual std::vector<std::string> undefinedSymbols(llvm::StringRef /*object*/) const { return {}; }
  /// Returns why the objects cannot be joined, or nothing.
  virtual llvm::StringRef findConflict(llvm::ArrayRef<PieceObject>) const { return ""; }
  /// Returns the object that the linker is given.
  virtual Expected<std::string> join(llvm::ArrayRef<PieceObject> objects,
                                     const JoinOptions &options) const = 0;

  /// Returns the arguments with which the linker takes the joined object from the folder that it
  /// runs in, and writes `linked` there. The last is the name of the object's file.
  virtual std::vector<std::string> linkArguments(const CodegenOptions &,
                                                 llvm::StringRef /*object*/) const {
    return {};
  }
  /// Returns the function of the joined object that an error of the linker's is about, or nothing.
  virtual llvm::StringRef findCulprit(llvm::StringRef /*object*/, llvm::StringRef /*error*/) const {
    return "";
  }
};

} // namespace kerf
