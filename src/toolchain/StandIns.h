#pragma once

#include "index/Index.h"
#include "target/Task.h"
#include "toolchain/CalleeFacts.h"
#include "toolchain/Scaffolding.h"
#include "toolchain/Toolchain.h"

#include "llvm/ADT/DenseMap.h"

namespace kerf {

/// Returns why the module's callers cannot be compiled against stand-ins, or nothing.
std::string findObstacleToStandIns(const Index &index);

/// Returns a request that has only the stand-ins for the `summaries` of a piece's functions.
/// Compiling it checks their masks.
TaskRequest requestStandInsAlone(const TextModule &piece, const Index &index,
                                 std::vector<Summary> summaries);

/// Lets a toolchain's own back end compile a piece as if its callees were in it. This is the
/// portable engine's counterpart of `target/amdgpu/Summaries.cpp`.
class StandIns {
public:
  StandIns(const TextModule &piece, const Index &index, const TaskRequest &request,
           const FigureSymbols &symbols);

  /// Adds the stand-ins, and what it takes to observe them and the piece's own functions.
  void addTo(Scaffolding &scaffolding) const;
  std::vector<std::string> lldOptions() const;

  /// Checks each stand-in against its summary, and fills in the summaries and the maxima of
  /// `result`. A failed check sets its `needsWholeModule`.
  void read(llvm::StringRef object, std::string &messages, TaskResult &result) const;

private:
  struct Function {
    SymbolId id;
    /// This is what the names of its figures start with.
    std::string symbol;
    /// Only a stand-in has these: the facts that it is to have, and those of its summary.
    std::optional<CalleeFacts> wanted, summary;
    bool savesNothing = false;
  };

  bool isProbed(const Function &function) const;
  std::string copyAttributes(SymbolId function, llvm::ArrayRef<llvm::StringRef> names) const;
  std::string writeBody(const Function &standIn) const;
  std::string writeProbe(size_t number) const;
  std::string writeReadout() const;
  std::string check(const Function &function,
                    const llvm::DenseMap<SymbolId, CalleeFacts> &observed) const;

  const TextModule &piece;
  const Index &index;
  const TaskRequest &request;
  const FigureSymbols &symbols;
  /// These are the stand-ins, and then the functions that the piece defines.
  std::vector<Function> functions;
};

} // namespace kerf
