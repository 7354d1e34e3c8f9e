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

  /// Returns the group's request, but for its module and its work.
  TaskRequest describe(uint32_t group) const;
  /// The attributes and the facts of a summary may come at different times.
  void record(uint32_t group, llvm::ArrayRef<Summary> summaries, const Maxima &maxima);
  /// Returns whether the group has left all the summaries that others need.
  bool isComplete(uint32_t group) const;

private:
  struct Callee {
    SharedCallee shared;
    Summary summary;
  };
  struct Border {
    std::vector<uint32_t> needs;
    /// These map the names that the group has for other groups' callees and for its own.
    std::map<std::string, SymbolId> callees, shared;
    std::vector<std::string> indirectTargets;
    bool callsIndirectly = false;
    /// These cover the group's functions and all that those call.
    Maxima maxima = {};
  };

  Maxima maximaOfNeeds(const Border &border) const;

  std::vector<Border> borders;
  llvm::DenseMap<SymbolId, Callee> callees;
};

} // namespace kerf
