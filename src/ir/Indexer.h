// Who refers to whom, by number. Everything that decides a split reads this, not instructions.

#pragma once

#include "ir/Workspace.h"

#include "llvm/ADT/SmallVector.h"

namespace kerf {

/// Ascending, without repeats.
using Symbols = llvm::SmallVector<SymbolId, 2>;

/// Restores that order, and drops `noSymbol`.
void normalize(Symbols &symbols);

struct Symbol {
  /// In the workspace that read its body. Not to be used while parts are being extracted.
  llvm::GlobalValue *global = nullptr;
  unsigned thread = 0;
  uint32_t instructions = 0;

  /// What it calls by name: functions, aliases and ifuncs.
  Symbols calls;
  /// Those of `calls` that are marked as tail calls.
  Symbols tailCalls;
  /// Those that are aliases, or called with another type. LLVM takes such calls for indirect.
  Symbols looseCalls;
  /// The targets of its indirect calls that have `!callees`.
  Symbols hintedCalls;
  /// What its code or initializer refers to other than by calling it; an alias's or ifunc's target.
  Symbols addresses;
  /// Those of `addresses` that it may read at an offset which the back end can work out.
  Symbols loads;
  /// Those of `addresses` that it may read at an offset which is computed as it runs.
  Symbols indexedLoads;
  /// The callees that LLVM's call graph gives it, in the order of the calls. One may repeat.
  llvm::SmallVector<SymbolId, 0> callOrder;
  /// What metadata on it, other than debug info, names.
  Symbols mentions;
  /// What it can refer to only within one object: the function of a block's address, both ends of a
  /// difference of addresses, the local names in its assembly, a local kernel, two names of one
  /// variable, and a callee that the back end finds in a constant table.
  Symbols neighbours;
  /// The text of its inline assembly.
  llvm::SmallVector<llvm::StringRef, 0> assembly;
  /// Uses a name that the module's assembly defines for its own object alone.
  bool needsModuleAssembly = false;
  /// Has a call that is `alwaysinline`, to a function with a body.
  bool inlinesCalls = false;
  /// Has an indirect call without `!callees`.
  bool callsUnknown = false;
  /// Does more with memory than to store to globals by name, so that their sizes and values can
  /// bear on its code.
  bool accessesMemory = false;

  // How others use it.
  bool addressTaken = false;
  bool aliased = false;
  bool calledLoosely = false;
  bool tailCalled = false;

  bool namedInAssembly = false;
  /// Places in `Index::listEntries` where it is the subject.
  llvm::SmallVector<uint32_t, 0> listedIn;

  /// Whether it is used other than by plain calls, which is what LLVM means by taking an address.
  bool escapes() const { return addressTaken || calledLoosely || !listedIn.empty(); }

  llvm::StringRef name() const { return global->getName(); }
  bool isDefinition() const { return !global->isDeclaration(); }
  /// Null unless it is a function with a body.
  llvm::Function *definedFunction() const {
    return isDefinition() ? llvm::dyn_cast<llvm::Function>(global) : nullptr;
  }
};

/// A SPIR, AMDGPU or PTX kernel.
bool isKernel(const llvm::Function &function);

/// The arrays through which a module talks to the back end. Each part gets its own share of them.
enum class ListKind : uint8_t { None, Used, Constructors, Annotations };

ListKind listKindOf(const llvm::GlobalValue &global);

struct ListEntry {
  SymbolId list;
  uint32_t position;
  ListKind kind;
  /// What is kept, run or annotated. May be `noSymbol`.
  SymbolId subject;
  /// Every symbol in the entry, its subject included.
  Symbols symbols;
};

struct Index {
  std::vector<Symbol> symbols;
  /// In input order.
  std::vector<ListEntry> listEntries;
  /// The macros and constants of the module's assembly, which any number of parts may repeat.
  std::string repeatableAssembly;
  /// What the rest of it names.
  Symbols assemblySymbols;

  const Symbol &operator[](SymbolId symbol) const { return symbols[symbol]; }
  auto ids() const { return llvm::seq<SymbolId>(symbols.size()); }

  /// Follows aliases that stand for a whole function. Anything else is returned as it is.
  SymbolId resolve(SymbolId symbol) const;
  bool isInList(SymbolId symbol, ListKind kind) const;
};

/// Builds an index in two steps: bodies in parallel, then the rest.
class Indexer {
public:
  explicit Indexer(size_t symbols) { index.symbols.resize(symbols); }

  /// Each function once, from the thread of `thread`, after `workspace` has read it.
  void addFunction(SymbolId function, Workspace &workspace, unsigned thread);
  Index finish(Workspace &workspace);

private:
  void addList(SymbolId list, Workspace &workspace);
  void addNamedMetadata(Workspace &workspace);
  void markUses();
  void keepNamesTogether();

  Index index;
};

} // namespace kerf
