#pragma once

#include "plan/Units.h"
#include "worker/Messages.h"

namespace kerf {

/// What the object as a whole says, once.
constexpr llvm::StringLiteral objectMetadata[] = {"llvm.ident", "llvm.commandline",
                                                  "llvm.linker.options", "llvm.dependent-libraries",
                                                  "llvm.embedded.objects"};

/// Stands for the name of a unit that has no function.
constexpr llvm::StringRef variablesName = "(variables)";

/// A unit's IR, free of anything that depends on the rest of the program without affecting its
/// code.
struct UnitModule {
  /// Its callees lack their summaries' contents, and it lacks the maxima.
  TaskRequest request;
  /// The names that were numbered afresh: from the unit's own to the program's.
  llvm::StringMap<std::string> programNames;

  /// Numbers the globals of its module afresh, unless assembly may name them.
  void renumber(llvm::Module &module,
                llvm::function_ref<bool(const llvm::GlobalValue &)> isRenamable);
  std::string withProgramNames(llvm::StringRef message) const;
  llvm::StringRef programName(llvm::StringRef name) const {
    auto found = programNames.find(name);
    return found == programNames.end() ? name : found->second;
  }
};

struct UnitModules {
  std::vector<UnitModule> modules;
  /// The symbols that were local, and are hidden in the units, with their names in an object.
  llvm::StringMap<std::string> locals;
};

/// With `willBeMerged`, the objects go through `mergeObjects`, which can rename symbols.
Expected<UnitModules> extractUnits(NativeProgram &program, const Target &target,
                                   llvm::ArrayRef<Unit> units, bool willBeMerged);

} // namespace kerf
