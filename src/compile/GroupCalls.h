#pragma once

#include "compile/Build.h"
#include "plan/Groups.h"

#include <map>

namespace kerf {

/// Keeps what the groups of one program tell each other of their shared callees. Any thread may ask
/// about a group once all that it needs are done, and may then record its results.
class GroupCalls {
public:
  GroupCalls(const Index &index, const Target &target, const Grouping &grouping,
             const Layout &layout, llvm::ArrayRef<ExtractedPiece> pieces);

  /// Returns the groups that must be compiled before this one.
  llvm::ArrayRef<uint32_t> needsOf(uint32_t group) const { return borders[group].needs; }
  bool isAlone(uint32_t group) const {
    return borders[group].needs.empty() && borders[group].shared.empty();
  }

  /// Returns the group's request, but for its module and its work.
  TaskRequest describe(uint32_t group) const;
  void recordAttributes(uint32_t group, llvm::ArrayRef<Summary> attributes);
  /// Returns false if a shared callee has no summary.
  bool recordSummaries(uint32_t group, llvm::ArrayRef<Summary> summaries, const Maxima &maxima);

private:
  struct Callee {
    SharedCallee facts;
    bool savesNothing = false;
    std::string attributes, summary;
  };
  struct Border {
    std::vector<uint32_t> needs;
    /// These map the names that the group has for other groups' callees and for its own.
    std::map<std::string, SymbolId> callees, shared;
    bool callsIndirectly = false;
    /// These cover the group's functions and all that those call.
    Maxima maxima = {};
  };

  Maxima maximaOfNeeds(const Border &border) const;

  std::vector<Border> borders;
  llvm::DenseMap<SymbolId, Callee> callees;
};

} // namespace kerf
