#pragma once

#include "index/Layout.h"
#include "ir/SymbolMap.h"
#include "ir/Workspace.h"
#include "kerf/Options.h"

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class DICompileUnit;
class DIGlobalVariableExpression;
} // namespace llvm

namespace kerf {

/// A workspace's module-level metadata, arranged so that a part finds its share without a search.
/// Unless debug info is kept in full, this empties the compile units' lists for good.
class ModuleMetadata {
public:
  ModuleMetadata(Workspace &workspace, DebugInfo debugInfo);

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

  /// In input order.
  std::vector<NamedEntry> entries;
  /// Places in `entries`: of those about no global, and of the others by their first global.
  std::vector<unsigned> commonEntries;
  llvm::DenseMap<SymbolId, llvm::SmallVector<unsigned, 1>> entriesAbout;

  std::vector<llvm::DICompileUnit *> units;
  /// In input order.
  std::vector<UnitVariable> variables;
  /// The place of each node in `units` or `variables`.
  llvm::DenseMap<const llvm::MDNode *, unsigned> places;
  /// Variables that have no storage, by the function that they are local to, or null.
  llvm::DenseMap<const llvm::MDNode *, llvm::SmallVector<llvm::MDNode *, 1>> constants;
  /// Reused from part to part, for its size.
  llvm::DenseSet<const llvm::MDNode *> visited;
};

/// Adapts the input's metadata to one part, until it is destroyed.
class PieceMetadata {
public:
  PieceMetadata(ModuleMetadata &input, llvm::Module &part, SymbolMap &map)
      : input(input), part(part), map(map) {}
  PieceMetadata(const PieceMetadata &) = delete;
  PieceMetadata &operator=(const PieceMetadata &) = delete;
  ~PieceMetadata();

  void addBody(const Body &body, bool borrowed);
  /// Once the part has all its globals and bodies.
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

  void addNamedMetadata(const PieceLayout &contents);
  void addRoot(llvm::MDNode &node);
  void reach(llvm::MDNode &node);
  void visit(llvm::MDNode &node);
  void retarget(llvm::MDNode &node, unsigned operand, llvm::Constant *ours);
  void retarget(llvm::DbgVariableRecord &record);
  void listUnits();

  ModuleMetadata &input;
  llvm::Module &part;
  SymbolMap &map;
  std::vector<const Body *> bodies;
  std::vector<llvm::MDNode *> work;
  /// Places in the input's `units` and `variables`.
  std::vector<unsigned> units, variables;
  std::vector<Operand> originalOperands;
  std::vector<Record> originalRecords;
};

} // namespace kerf
