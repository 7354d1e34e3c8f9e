// The line that declares a global, taken apart. A piece changes a few of the parts, such as the
// linkage, and puts the line together again.

#pragma once

#include "index/Symbol.h"
#include "support/Error.h"
#include "text/Tokens.h"

namespace kerf {

/// Each `StringRef` is a stretch of the module's text, and is empty if the line lacks that part.
struct TextGlobal {
  /// This is all of the global's text, with the body.
  llvm::StringRef text;
  /// This is the name as it is written, with its `@`.
  llvm::StringRef spelling;
  /// The name is empty if the global is only numbered. The other two are unescaped as well.
  std::string name, section, comdat;
  SymbolKind kind = SymbolKind::Variable;
  Linkage linkage = Linkage::External;
  Visibility visibility = Visibility::Default;
  bool isDefinition = false, isDsoLocal = false;
  bool isConstant = false, isExternallyInitialized = false;
  llvm::StringRef dllStorage, threadLocal, unnamedAddress, addressSpace, partition;

  /// This is the type of the value, or the type that a function returns.
  llvm::StringRef type;
  /// This is a variable's initializer, or what an alias or ifunc stands for.
  llvm::StringRef value;
  /// This is a function's calling convention, with the attributes of its result.
  llvm::StringRef convention;
  /// A function has these, with their parentheses. So has an alias of the type of a function.
  llvm::StringRef parameters;
  llvm::StringRef attributes;
  /// These are a function's prefix, prologue and personality.
  llvm::StringRef operands;
  /// The body starts with the line after `{`, and ends with `}`.
  llvm::StringRef body;
  /// Each attachment is a pair such as `!dbg !7`.
  llvm::SmallVector<llvm::StringRef, 1> attachments;
  /// kerf passes on the remaining clauses, such as `align 4`, without knowing them.
  llvm::SmallVector<llvm::StringRef, 1> clauses;

  bool isIntrinsic() const { return kind == SymbolKind::Function && name.starts_with("llvm."); }
  /// Returns the type of each parameter, and then "..." if there may be more.
  llvm::SmallVector<llvm::StringRef, 8> parameterTypes() const;
  /// Turns this into the declaration that another module needs to refer to it.
  void reduceToDeclaration();
  /// Returns the text of a call that passes `poison` for each parameter, in pieces.
  llvm::SmallVector<llvm::StringRef, 16> callWithPoison(llvm::StringRef callee) const;
  /// Passes the global's text to `write`, a stretch at a time.
  void print(llvm::function_ref<void(llvm::StringRef)> write) const;
  std::string toText() const;
};

/// `line` are the tokens of the first line of a variable, function, alias or ifunc.
Expected<TextGlobal> parseGlobal(Tokens line);

} // namespace kerf
