// What planning knows of one global: what it is, and what it refers to.

#pragma once

#include "index/Reason.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <string>

namespace kerf {

/// A global's place in the input: variables, then functions, aliases and ifuncs, each in module
/// order. Intrinsics have no place, and pieces declare them as they need them.
using SymbolId = uint32_t;
constexpr SymbolId noSymbol = UINT32_MAX;

/// A set of symbols, kept ascending and without repeats.
using Symbols = llvm::SmallVector<SymbolId, 2>;

template <class List> void sortUnique(List &list) {
  llvm::sort(list);
  list.erase(llvm::unique(list), list.end());
}

/// Restores the order of a set, and drops `noSymbol`.
void normalize(Symbols &symbols);

/// Returns a name without the numbers that LLVM adds to make it unique, as in `.str.12`.
llvm::StringRef withoutNumber(llvm::StringRef name);

/// Returns whether assembly can spell the name without quotes.
bool isPlainName(llvm::StringRef name);

enum class SymbolKind : uint8_t { Variable, Function, Alias, IFunc };

/// These are LLVM's linkages, in the order of `GlobalValue::LinkageTypes`.
enum class Linkage : uint8_t {
  External,
  AvailableExternally,
  LinkOnceAny,
  LinkOnceOdr,
  WeakAny,
  WeakOdr,
  Appending,
  Internal,
  Private,
  ExternWeak,
  Common,
};

/// These are LLVM's visibilities, in the order of `GlobalValue::VisibilityTypes`.
enum class Visibility : uint8_t { Default, Hidden, Protected };

/// An entry point is a function with a body that a runtime starts. Shaders exist only on AMDGPU.
enum class EntryKind : uint8_t { None, Kernel, Shader };

/// Lists are the arrays through which a module talks to the back end, such as `llvm.used`. Each
/// piece gets its own share of their entries.
enum class ListKind : uint8_t { None, Used, Constructors, Annotations };

/// A neighbour is a symbol that another can refer to only from within the same object.
struct Neighbour {
  SymbolId symbol;
  Reason reason;
};

struct Symbol {
  // A reader fills in these from the global's declaration.
  std::string name, comdat, section;
  SymbolKind kind = SymbolKind::Variable;
  Linkage linkage = Linkage::External;
  Visibility visibility = Visibility::Default;
  EntryKind entry = EntryKind::None;
  ListKind list = ListKind::None;
  bool isDefinition = false;
  /// The linker may choose another definition, as in `GlobalValue::isInterposable`.
  bool isInterposable = false;
  /// The definition is the one that will run, as in `GlobalValue::isDefinitionExact`.
  bool isExact = false;
  /// Nothing in the module compares its address: it is `unnamed_addr` or `local_unnamed_addr`.
  bool hasUnnamedAddress = false;
  bool hasFunctionType = false;
  /// It has `!associated`, and the symbol that this names is among its `mentions`.
  bool isAssociated = false;
  /// It is an alias of a whole global, with no offset or cast.
  bool isPlainAlias = false;

  // These describe a variable.
  uint32_t addressSpace = 0;
  uint64_t bytes = 0;
  bool isConstant = false, isExternallyInitialized = false;
  /// Its value is all zeros or undefined, and so costs nothing to repeat.
  bool hasBlankValue = false;
  /// It is LDS to which the back end has already given an address.
  bool hasAbsoluteAddress = false;
  bool holdsNamedBarrier = false;
  /// Debug info puts it inside a function.
  bool isStaticLocal = false;

  // These describe a function.
  uint32_t instructions = 0;
  /// Its string attributes have this place in `Index::attributeSets`.
  uint32_t attributes = 0;
  bool isNoInline = false, isNoRecurse = false, sanitizesAddresses = false;
  /// It takes any number of arguments, or one that is copied on the stack.
  bool hasUnusualParameters = false;
  /// It has an `alwaysinline` call to a function with a body.
  bool inlinesCalls = false;
  /// It has an indirect call without `!callees`.
  bool callsUnknown = false;
  /// It does more with memory than to store to globals by name, so that their sizes and values can
  /// bear on its code.
  bool accessesMemory = false;
  /// This is worked out only in a module that has a printf table.
  bool mayUsePrintfBuffer = false;
  llvm::SmallVector<std::string, 0> assembly;

  // These are worked out only for a module that is not yet optimized.
  bool isAlwaysInline = false;
  /// The inliner will most likely leave it a function of its own.
  bool staysOutOfLine = false;
  /// This estimates its instructions once its callees are inlined and its loops unrolled.
  uint32_t inlinedSize = 0;

  /// The functions, aliases and ifuncs that it calls by name.
  Symbols calls;
  /// Those of `calls` that are marked as tail calls.
  Symbols tailCalls;
  /// Those of `calls` that are aliases or are called with another type, which LLVM takes for
  /// indirect calls.
  Symbols looseCalls;
  /// The targets of its indirect calls that have `!callees`.
  Symbols hintedCalls;
  /// The callees that LLVM's `CallGraph` gives it, in the order of the calls. One may repeat.
  llvm::SmallVector<SymbolId, 0> callOrder;
  /// What it refers to other than by calling it. For an alias or ifunc, that is its target.
  Symbols addresses;
  /// Those of `addresses` that it may read at an offset which the back end can work out.
  Symbols loads;
  /// Those of `addresses` that it may read at an offset which is computed as it runs.
  Symbols indexedLoads;
  /// What its metadata names, apart from debug info.
  Symbols mentions;
  llvm::SmallVector<Neighbour, 0> neighbours;

  // `completeIndex` works these out from the other symbols.
  bool addressTaken = false, aliased = false, calledLoosely = false, tailCalled = false;
  bool namedInAssembly = false;
  /// It uses a name that the module's assembly defines for its own object alone.
  bool needsModuleAssembly = false;
  /// These are the places in `Index::listEntries` whose subject it is.
  llvm::SmallVector<uint32_t, 0> listedIn;

  /// A leading byte 1 tells LLVM not to mangle a name, and is no part of the name in an object.
  llvm::StringRef unescapedName() const { return llvm::StringRef(name).ltrim('\1'); }

  bool isVariable() const { return kind == SymbolKind::Variable; }
  bool isFunction() const { return kind == SymbolKind::Function; }
  bool isAlias() const { return kind == SymbolKind::Alias; }
  /// An alias or an ifunc only stands for another symbol.
  bool isIndirect() const { return !isVariable() && !isFunction(); }
  bool isList() const { return list != ListKind::None; }
  bool hasBody() const { return isFunction() && isDefinition; }
  bool isKernel() const { return entry == EntryKind::Kernel; }
  bool isEntryPoint() const { return entry != EntryKind::None; }
  /// A callable function is one that other code can call, since it is not an entry point.
  bool isCallable() const { return hasBody() && !isEntryPoint(); }
  /// The inliner may find it too large for its callers, though never for a last one.
  bool mayStayOutOfLine() const { return isNoInline || (!isAlwaysInline && inlinedSize > 200); }

  bool isLocal() const { return linkage == Linkage::Internal || linkage == Linkage::Private; }
  bool isLinkOnce() const {
    return linkage == Linkage::LinkOnceAny || linkage == Linkage::LinkOnceOdr;
  }
  /// An `available_externally` definition only shows the optimizer what is defined elsewhere.
  bool isDefinedForLinker() const {
    return isDefinition && linkage != Linkage::AvailableExternally;
  }
  bool isDiscardableIfUnused() const {
    return isLocal() || isLinkOnce() || linkage == Linkage::AvailableExternally;
  }
  /// It is used other than by plain calls, as in `Function::hasAddressTaken`.
  bool escapes() const { return addressTaken || calledLoosely || !listedIn.empty(); }
  bool hasIndirectCall() const { return callsUnknown || !hintedCalls.empty(); }
  /// A call through a pointer could arrive here.
  bool isIndirectTarget() const { return isCallable() && (!isLocal() || addressTaken); }

  /// AMDGPU, NVPTX and SPIR all keep a work-group's memory in address space 3.
  bool isWorkGroupMemory() const { return isVariable() && addressSpace == 3; }
  /// It is a constant whose value is the one in this module.
  bool hasFinalValue() const {
    return isConstant && isDefinition && !isInterposable && !isExternallyInitialized;
  }
  /// It is a variable whose value can change, and outlasts a launch.
  bool holdsState() const {
    return isVariable() && isDefinedForLinker() && !isWorkGroupMemory() &&
           (!isConstant || isExternallyInitialized);
  }

  /// Returns all that its definition refers to. A symbol may repeat.
  llvm::SmallVector<SymbolId, 16> references() const;
};

} // namespace kerf
