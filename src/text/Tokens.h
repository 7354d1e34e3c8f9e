// The tokens of one line of IR text. Their shapes have not changed since LLVM 3, and nothing here
// knows an instruction or a type by its name.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <tuple>

namespace kerf {

struct Token {
  enum class Kind : uint8_t {
    /// A word is a keyword, a number or the name of a built-in type.
    Word,
    /// `"text"` or `!"text"`.
    String,
    Punctuation,
    /// `@name`.
    Global,
    /// `%name`, which is a value, a block or a type.
    Local,
    /// `$name`.
    Comdat,
    /// `#12`.
    Attributes,
    /// `!12`.
    Node,
    /// `!dbg` or `!DILocation`.
    NodeName,
  };

  Kind kind;
  llvm::StringRef text;

  bool opens() const {
    return kind == Kind::Punctuation && llvm::StringRef("([{<").contains(text[0]);
  }
  bool closes() const {
    return kind == Kind::Punctuation && llvm::StringRef(")]}>").contains(text[0]);
  }
};

using Tokens = llvm::ArrayRef<Token>;

/// Replaces `tokens` by those of `line`. Returns the line's comment with the spaces before it, or
/// an empty string.
llvm::StringRef tokenize(llvm::StringRef line, llvm::SmallVectorImpl<Token> &tokens);
llvm::SmallVector<Token, 32> tokenize(llvm::StringRef line);

/// Returns the text from the first of `tokens` to the last.
llvm::StringRef textOf(Tokens tokens);
/// Returns whether no space lies between the two.
inline bool touches(const Token &first, const Token &second) {
  return first.text.end() == second.text.begin();
}

/// Each of these removes something from the front of `rest` and returns it, or returns nothing and
/// removes nothing. An item is one token, or a bracket with all that it encloses.
Tokens takeItem(Tokens &rest);
bool takeToken(Tokens &rest, llvm::StringRef text);
/// Takes `word` with any parenthesis that touches it, as in `addrspace(3)`.
Tokens takeKeyword(Tokens &rest, llvm::StringRef word);
/// Takes any type but a function's.
Tokens takeType(Tokens &rest);
/// Takes items up to the first for which `isEnd` holds.
template <class Predicate> Tokens takeItemsUntil(Tokens &rest, Predicate isEnd) {
  Tokens all = rest;
  while (!rest.empty() && !isEnd(rest.front()))
    std::ignore = takeItem(rest);
  return all.drop_back(rest.size());
}

/// Returns the last item of `tokens`, and the type that `tokens` end with.
Tokens lastItem(Tokens tokens);
Tokens lastType(Tokens tokens);
/// Returns what the brackets of an item enclose, or nothing if it has none.
Tokens inside(Tokens item);
/// Splits at the commas that no bracket encloses.
llvm::SmallVector<Tokens, 8> splitAtCommas(Tokens tokens);

/// Returns the bytes that a string stands for, or the name that follows a sigil such as `@`.
std::string unescape(const Token &token);
/// Returns whether the name is only a number, as in `@3`.
bool isNumbered(const Token &name);
std::string spellString(llvm::StringRef bytes);
std::string spellName(char sigil, llvm::StringRef name);

} // namespace kerf
