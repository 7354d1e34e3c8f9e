#include "text/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

using namespace llvm;

namespace kerf {

using enum Token::Kind;

static constexpr std::array<bool, 256> wordCharacters = [] {
  std::array<bool, 256> table{};
  for (char character : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                         "0123456789-$._\\"))
    table[character] = true;
  return table;
}();

static bool isInWord(char character) { return wordCharacters[static_cast<uint8_t>(character)]; }

/// `next` is the character after `first`, or 0.
static Token::Kind kindOf(char first, char next) {
  bool hasName = next == '"' || isInWord(next);
  switch (first) {
  case '"':
    return String;
  case '@':
    return hasName ? Global : Punctuation;
  case '%':
    return hasName ? Local : Punctuation;
  case '$':
    return hasName ? Comdat : Punctuation;
  case '#':
    return isDigit(next) ? Attributes : Word;
  case '!':
    return next == '"' ? String : isDigit(next) ? Node : hasName ? NodeName : Punctuation;
  default:
    return isInWord(first) ? Word : Punctuation;
  }
}

StringRef tokenize(StringRef line, SmallVectorImpl<Token> &tokens) {
  tokens.clear();
  for (const char *at = line.begin(), *end = line.end(); at != end;) {
    if (isSpace(*at)) {
      ++at;
      continue;
    }
    if (*at == ';') {
      const char *code = tokens.empty() ? line.begin() : tokens.back().text.end();
      return {code, static_cast<size_t>(end - code)};
    }
    const char *start = at++;
    Token::Kind kind = kindOf(*start, at == end ? '\0' : *at);
    if (*start == '"' || (kind != Word && kind != Punctuation && *at == '"')) {
      // A quote within a string is always written as `\22`.
      at = std::find(at + (*start != '"'), end, '"');
      at += at != end;
    } else if (kind != Punctuation) {
      at = std::find_if_not(at, end, isInWord);
    }
    tokens.push_back({kind, {start, static_cast<size_t>(at - start)}});
  }
  return "";
}

SmallVector<Token, 32> tokenize(StringRef line) {
  SmallVector<Token, 32> tokens;
  tokenize(line, tokens);
  return tokens;
}

StringRef textOf(Tokens tokens) {
  if (tokens.empty())
    return "";
  return {tokens.front().text.begin(),
          static_cast<size_t>(tokens.back().text.end() - tokens.front().text.begin())};
}

Tokens takeItem(Tokens &rest) {
  size_t length = 0;
  for (int64_t depth = 0; length < rest.size() && (length == 0 || depth > 0); ++length)
    depth += rest[length].opens() - rest[length].closes();
  Tokens item = rest.take_front(length);
  rest = rest.drop_front(length);
  return item;
}

bool takeToken(Tokens &rest, StringRef text) {
  bool isThere = !rest.empty() && rest.front().text == text;
  rest = rest.drop_front(isThere);
  return isThere;
}

Tokens takeKeyword(Tokens &rest, StringRef word) {
  Tokens all = rest;
  if (takeToken(rest, word) && !rest.empty() && rest.front().text == "(" &&
      touches(all.front(), rest.front()))
    std::ignore = takeItem(rest);
  return all.drop_back(rest.size());
}

Tokens takeType(Tokens &rest) {
  Tokens all = rest;
  if (takeKeyword(rest, "target").empty())
    std::ignore = takeItem(rest);
  std::ignore = takeKeyword(rest, "addrspace");
  return all.drop_back(rest.size());
}

Tokens lastItem(Tokens tokens) {
  size_t length = 0;
  for (int64_t depth = 0; length < tokens.size() && (length == 0 || depth > 0); ++length) {
    const Token &token = tokens[tokens.size() - 1 - length];
    depth += token.closes() - token.opens();
  }
  return tokens.take_back(length);
}

Tokens lastType(Tokens tokens) {
  size_t length = lastItem(tokens).size();
  if (length > 1 && length < tokens.size()) {
    StringRef before = tokens.drop_back(length).back().text;
    length += before == "addrspace" ? 2 : before == "target";
  }
  return tokens.take_back(length);
}

Tokens inside(Tokens item) {
  return item.size() >= 2 && item.front().opens() ? item.drop_front().drop_back() : Tokens();
}

SmallVector<Tokens, 8> splitAtCommas(Tokens tokens) {
  SmallVector<Tokens, 8> list;
  while (!tokens.empty()) {
    list.push_back(takeItemsUntil(tokens, [](const Token &token) { return token.text == ","; }));
    takeToken(tokens, ",");
  }
  return list;
}

std::string unescape(const Token &token) {
  StringRef rest = token.text.drop_front(!token.text.starts_with("\""));
  if (rest.consume_front("\""))
    rest.consume_back("\"");
  std::string bytes;
  while (!rest.empty()) {
    if (rest.size() >= 3 && rest[0] == '\\' && isHexDigit(rest[1]) && isHexDigit(rest[2])) {
      bytes += static_cast<char>(hexFromNibbles(rest[1], rest[2]));
      rest = rest.drop_front(3);
    } else {
      bytes += rest[0];
      rest = rest.drop_front(rest.starts_with("\\\\") ? 2 : 1);
    }
  }
  return bytes;
}

bool isNumbered(const Token &name) { return name.text.size() > 1 && isDigit(name.text[1]); }

std::string spellString(StringRef bytes) {
  std::string text = "\"";
  raw_string_ostream stream(text);
  printEscapedString(bytes, stream);
  return text + '"';
}

std::string spellName(char sigil, StringRef name) {
  auto isPlain = [](char character) {
    return isInWord(character) && character != '\\' && character != '$';
  };
  bool isBare = !name.empty() && !isDigit(name.front()) && all_of(name, isPlain);
  return sigil + (isBare ? name.str() : spellString(name));
}

} // namespace kerf
