#pragma once

#include "index/Program.h"
#include "ir/SymbolMap.h"
#include "ir/Workspace.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class DICompileUnit;
class DICompositeType;
class DIGlobalVariableExpression;
class DIType;
} // namespace llvm

namespace kerf {

/// A workspace's module-level metadata, arranged so that a piece finds its share without a search.
/// Unless debug info is kept in full, the constructor empties the compile units' lists for good.
class ModuleMetadata {
public:
  ModuleMetadata(Workspace &workspace, DebugInfo debugInfo);

  bool hasTakenLists() const { return debugInfo == DebugInfo::Used; }

private:
  friend class PieceMetadata;

  struct NamedEntry {
    const llvm::NamedMDNode *list;
    llvm::MDNode *node;
  };
  struct UnitVariable {
    unsigned unit;
    llvm::DIGlobalVariableExpression *expression;
  };

  void indexNamedMetadata();
  void takeUnitLists();

  Workspace &workspace;
  DebugInfo debugInfo;

  /// Holds the entries of the named metadata lists, in input order.
  std::vector<NamedEntry> entries;
  /// These hold positions in `entries`. An entry that names no global is common to all pieces, and
  /// any other is filed under the first global that it names.
  std::vector<unsigned> commonEntries;
  llvm::DenseMap<SymbolId, llvm::SmallVector<unsigned, 1>> entriesAbout;

  std::vector<llvm::DICompileUnit *> units;
  /// Holds the compile units' global variables, in input order.
  std::vector<UnitVariable> variables;
  /// Maps each node to its position in `units` or `variables`.
  llvm::DenseMap<const llvm::MDNode *, unsigned> places;
  /// Maps a subprogram to its local variables that have no storage. Those that are not local to any
  /// are filed under null.
  llvm::DenseMap<const llvm::MDNode *, llvm::SmallVector<llvm::MDNode *, 1>> constants;
  /// Each piece reuses this set, so that its memory is allocated only once.
  llvm::DenseSet<const llvm::MDNode *> visited;
};

/// Adapts the input's metadata to one piece. The destructor undoes the edits.
class PieceMetadata {
public:
  PieceMetadata(ModuleMetadata &input, llvm::Module &part, SymbolMap &map)
      : input(input), part(part), map(map) {}
  PieceMetadata(const PieceMetadata &) = delete;
  PieceMetadata &operator=(const PieceMetadata &) = delete;
  ~PieceMetadata();

  void addBody(const Body &body, bool borrowed);
  /// Call this once the piece has all its globals and bodies.
  void finish(const PieceLayout &contents);

private:
  struct Operand {
    llvm::MDNode *node;
    unsigned number;
    llvm::Metadata *original;
  };
  struct Record {
    llvm::DbgVariableRecord *record;
    llvm::Metadata *location;
    llvm::Value *address;
  };

  struct Declared {
    llvm::DICompositeType *type;
    unsigned line;
    uint32_t flags;
  };

  void declare(llvm::DICompositeType &type);
  void replace(llvm::MDNode &node, const llvm::Metadata *old, llvm::Metadata *ours);
  void addNamedMetadata(const PieceLayout &contents);
  void addRoot(llvm::MDNode &node);
  void reach(llvm::MDNode &node);
  void visit(llvm::MDNode &node);
  void requireType(llvm::DIType *type);
  void visitAll();
  void retarget(llvm::MDNode &node, unsigned operand, llvm::Constant *ours);
  void retarget(llvm::DbgVariableRecord &record);
  void listUnits();

  ModuleMetadata &input;
  llvm::Module &part;
  SymbolMap &map;
  std::vector<const Body *> bodies;
  std::vector<llvm::MDNode *> work;
  /// These hold the positions, in the input's `units` and `variables`, of those that the piece
  /// reaches.
  std::vector<unsigned> units, variables;
  std::vector<Operand> originalOperands;
  std::vector<Record> originalRecords;
  bool definesOnlyVariablesTypes = false;
  /// These are the types that the piece's variables have, or lead to.
  llvm::DenseSet<const llvm::DIType *> requiredTypes;
  /// These classes have been reached, and are visited once it is known whether they are required.
  llvm::SmallSetVector<llvm::DICompositeType *, 8> undecided;
  std::vector<Declared> declared;
};

} // namespace kerf
