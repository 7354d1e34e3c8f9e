// What each kind of target requires of a cut. Planning asks this, and names no target.

#pragma once

#include "index/Constraints.h"

#include <memory>

namespace kerf {

enum class Cut : uint8_t {
  /// Each piece has the bodies of its callees.
  WithCallees,
  /// Each function is by itself.
  Functions,
};

class Target {
public:
  static std::unique_ptr<Target> create(const llvm::Triple &triple);
  virtual ~Target() = default;

  /// A part defines all that its functions call, since the back end compiles a caller with its
  /// callees in view.
  bool copiesCallees = false;
  /// The back end adds up a kernel's resources over its callees, and counts the targets of an
  /// indirect call only if the kernel's module defines them.
  bool countsCallees = false;
  /// A local function whose address is never taken gets a calling convention of its own.
  bool optimizesLocalCalls = false;
  /// A function that is tail-called keeps the usual convention all the same.
  bool tailCallsKeepConvention = false;
  /// The size and value of a variable bear on its users' code, and a piece can be shown them.
  bool seesVariables = false;
  /// kerf merges the ELF objects of units and groups, and gives their symbols back their names.
  bool mergesObjects = false;
  /// kerf joins the pieces' code as text, where the copies of a symbol become one again.
  bool joinsCopies = false;
  /// This stands for whatever a symbol's name may not have. It is 0 if any name will do.
  char plainSeparator = 0;
  /// The optimizer hands these attributes down from kernels to the local functions that they reach.
  /// Each is a range, such as "1,256".
  llvm::ArrayRef<llvm::StringLiteral> inheritedAttributes;

  /// Returns all that must stay together in this module, on this target.
  std::vector<Constraint> findConstraints(const Index &index) const;

  /// Returns whether each piece that uses the variable has its own, as it has no address to share.
  virtual bool isPerPiece(const Symbol &variable) const;
  /// Returns whether the back end would take a decision for the whole module that pieces cannot
  /// take alone. Its module passes then have to run before the cut.
  virtual bool needsLowering(const Index &, Cut) const { return false; }
  /// Returns the symbols that such decisions bear on. One piece with them all needs no lowering.
  virtual Symbols findLoweredTogether(const Index &) const { return {}; }
  /// Returns why the objects of several pieces could not be joined, or nothing.
  virtual llvm::StringRef reasonToStayWhole(const Index &) const { return ""; }
  /// Returns the kernel that the back end has generated from a list of constructors, or `noSymbol`.
  virtual SymbolId kernelOfList(const Index &, llvm::StringRef /*list*/) const { return noSymbol; }

  /// Returns `wanted`, or the nearest name that an external symbol may have.
  std::string externalName(const llvm::Twine &wanted) const;

protected:
  virtual void addConstraints(const Index &, std::vector<Constraint> &) const {}
};

} // namespace kerf
