#include "target/nvptx/Ptx.h"

#include "support/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

using Kind = PtxEntity::Kind;

/// A dot counts, so that no part of `add.s32` is taken for a name.
bool isInWord(char letter) { return isAlnum(letter) || StringRef("_$%.").contains(letter); }

bool isName(StringRef token) {
  return isInWord(token.front()) && !isDigit(token.front()) && token.front() != '%' &&
         !token.contains('.');
}

/// Takes the next word, string or sign, past any comments. It is empty at the end of the text.
StringRef takeToken(StringRef &rest) {
  while ((rest = rest.ltrim()).starts_with("//") || rest.starts_with("/*")) {
    StringRef end = rest.starts_with("//") ? "\n" : "*/";
    rest = rest.substr(std::min(rest.find(end, 2), rest.size()) + end.size());
  }
  size_t length = std::max<size_t>(rest.take_while(isInWord).size(), 1);
  if (rest.starts_with("\"")) {
    while (length < rest.size() && rest[length] != '"')
      length += rest[length] == '\\' ? 2 : 1;
    ++length;
  }
  StringRef token = rest.take_front(length);
  rest = rest.substr(length);
  return token;
}

StringRef between(StringRef first, StringRef rest) {
  return {first.begin(), static_cast<size_t>(rest.begin() - first.begin())};
}

/// Such an entity ends with its line.
PtxEntity takeLine(Kind kind, StringRef first, StringRef &rest) {
  PtxEntity entity{.kind = kind};
  if (kind == Kind::File)
    entity.fileNumbers.push_back(takeToken(rest));
  rest = rest.substr(rest.find('\n'));
  entity.text = between(first, rest);
  return entity;
}

/// A variable or a prototype ends with a semicolon, and a body or a section with its last brace.
PtxEntity takeStatement(StringRef first, StringRef &rest) {
  PtxEntity entity{.kind = first == ".section" ? Kind::Section : Kind::Variable};
  if (hasWord(".common .extern .visible .weak", first))
    entity.linkage = first;
  int braces = 0, parentheses = 0;
  for (StringRef token = first, last; !token.empty();
       last = std::exchange(token, takeToken(rest))) {
    if (last == ".align" && entity.kind == Kind::Variable) {
      entity.alignment = token;
    } else if (isName(token)) {
      entity.words.push_back(token);
      if (entity.name.empty() && parentheses == 0)
        entity.name = token;
    } else if (last == ".loc" || (last == "inlined_at" && isDigit(token.front()))) {
      entity.fileNumbers.push_back(token);
    } else if (token == "{") {
      ++braces;
    } else if (token == "}" && --braces == 0 && entity.kind != Kind::Variable) {
      entity.isDefinition = true;
      break;
    } else if (braces > 0) {
      continue;
    } else if (token == ";") {
      entity.isDefinition = entity.kind == Kind::Variable && entity.linkage != ".extern";
      break;
    } else if (token == ".func" || token == ".entry") {
      entity.kind = Kind::Function;
    } else if (token == ".noreturn") {
      entity.neverReturns = true;
    } else if (token == "(") {
      ++parentheses;
    } else if (token == ")") {
      --parentheses;
      entity.prototype = between(first, rest);
    }
  }
  entity.text = between(first, rest);
  if (entity.prototype.empty())
    entity.prototype = entity.text;
  return entity;
}

} // namespace

std::vector<StringRef> tokenizePtx(StringRef text) {
  std::vector<StringRef> tokens;
  for (StringRef token; !(token = takeToken(text)).empty();)
    tokens.push_back(token);
  return tokens;
}

std::vector<PtxEntity> readPtx(StringRef text) {
  std::vector<PtxEntity> entities;
  for (StringRef first; !(first = takeToken(text)).empty();)
    entities.push_back(first == ".file" ? takeLine(Kind::File, first, text)
                       : hasWord(".version .target .address_size", first)
                           ? takeLine(Kind::Header, first, text)
                           : takeStatement(first, text));
  return entities;
}

std::string validPtxName(StringRef name) {
  std::string valid;
  for (char letter : name)
    valid += isAlnum(letter) || letter == '_' || letter == '$' ? StringRef(&letter, 1) : "_$_";
  return valid;
}

} // namespace kerf
