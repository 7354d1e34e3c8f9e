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
  /// Returns a line for each fault, which names its file. There are none if the parts add up.
  std::vector<std::string> finish();

private:
  /// Records what the parts make of one of the input's symbols.
  struct Original {
    const Symbol *symbol;
    const llvm::GlobalValue *global;
    llvm::hash_code digest = 0;
    /// These count the parts that define the symbol in any way, and those that export it.
    unsigned definitions = 0, exports = 0;
  };
  /// Maps each list, such as llvm.global_ctors, to the digests of its entries, in order.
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
  /// The input's symbols are found by `commonName`, which all unnamed symbols share.
  llvm::StringMap<llvm::SmallVector<Original, 1>> originals;
  Lists inputLists, partLists;
  /// `offered` has the exact names that some part exports. `needed` maps each name that must be
  /// linked to a part that needs it.
  llvm::StringSet<> offered;
  std::map<std::string, std::string> needed;
  bool hasAssembly = false;
  std::vector<std::string> faults;
};

} // namespace kerf
