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

/// Lets a toolchain's own back end compile a piece as if its callees were in it.
class StandIns {
public:
  StandIns(const TextModule &piece, const Index &index, const TaskRequest &request,
           const FigureSymbols &symbols);

  /// Adds the stand-ins, and what it takes to observe them and the piece's own functions.
  void addTo(Scaffolding &scaffolding) const;
  std::vector<std::string> llvmOptions() const;

  /// Checks each stand-in against its summary, and fills in the summaries and the maxima of
  /// `result`, which has the object. A failed check sets its `needsWholeModule`.
  Error read(llvm::StringRef processor, std::string &messages, TaskResult &result) const;

private:
  struct Function {
    SymbolId id;
    /// This is what the names of its figures start with.
    std::string symbol;
    /// Only a stand-in has these: the facts that it is to have, and those of its summary.
    std::optional<CalleeFacts> wanted, summary;
    bool savesNothing = false;
    /// Its mask is printed: for its summary, or to check a stand-in that has no caller.
    bool isProbed = false;
  };

  void addOwnFunctions();
  std::string processorOf(SymbolId function) const;
  bool gaugesMaxima() const;
  std::string probeName(size_t number) const;
  std::string writeProbe(size_t number, SymbolId like, llvm::StringRef call) const;
  Maxima leastMaxima() const;
  std::string writeReadout() const;
  std::string check(const Function &function,
                    const llvm::DenseMap<SymbolId, CalleeFacts> &observed) const;

  const TextModule &piece;
  const Index &index;
  const TaskRequest &request;
  const FigureSymbols &symbols;
  /// These are the stand-ins, and then those of the piece's own functions that will have figures.
  std::vector<Function> functions;
  /// The scaffolding takes its processor from this function. Without one there is no scaffolding.
  SymbolId model = noSymbol;
};

} // namespace kerf
