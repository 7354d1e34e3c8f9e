#pragma once

#include "ir/NativeProgram.h"
#include "target/Target.h"
#include "verify/Digest.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace kerf {

/// Compares the parts of a split with its input. It knows nothing of how they were planned.
class Verifier {
public:
  Verifier(NativeProgram &input, const Target &target, bool areImages);

  void addPart(NativeProgram &part);
  /// Each fault, as a line that names its file. None if the parts add up.
  std::vector<std::string> finish();

private:
  /// One of the input's symbols, and what the parts make of it.
  struct Original {
    const Symbol *symbol;
    const llvm::GlobalValue *global;
    llvm::hash_code digest = 0;
    /// How many parts define it: in any way, and so that the others can link to it.
    unsigned definitions = 0, exports = 0;
  };
  /// The entries of each list such as llvm.global_ctors, in order.
  using Lists = std::map<std::string, std::vector<llvm::hash_code>>;

  std::string commonName(const llvm::GlobalValue &global) const;
  Digester makeDigester() const;
  void addLists(const llvm::Module &module, Digester &digester, Lists &lists) const;
  void fault(llvm::StringRef file, const llvm::Twine &what);
  void checkDefinition(llvm::StringRef file, const llvm::GlobalValue &global, Digester &digester);
  void checkDeclaration(llvm::StringRef file, const llvm::GlobalValue &global);
  void checkCounts(const Original &original);
  void checkLists();

  NativeProgram &input;
  const Target &target;
  bool areImages;
  /// By common name, which unnamed symbols share.
  llvm::StringMap<llvm::SmallVector<Original, 1>> originals;
  Lists inputLists, partLists;
  /// The exact names that some part offers to the others; and those that a part, named, needs.
  llvm::StringSet<> offered;
  std::map<std::string, std::string> needed;
  bool hasAssembly = false;
  std::vector<std::string> faults;
};

} // namespace kerf
