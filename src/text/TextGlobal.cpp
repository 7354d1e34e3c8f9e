// The grammar is that of the LangRef's "Global Variables", "Functions", "Aliases" and "IFuncs".

#include "text/TextGlobal.h"

#include "support/Words.h"

using namespace llvm;

namespace kerf {
namespace {

using enum Token::Kind;

/// These two are in the order of `Linkage` and of `Visibility`.
constexpr StringLiteral linkageWords[] = {"external",  "available_externally",
                                          "linkonce",  "linkonce_odr",
                                          "weak",      "weak_odr",
                                          "appending", "internal",
                                          "private",   "extern_weak",
                                          "common"};
constexpr StringLiteral visibilityWords[] = {"default", "hidden", "protected"};

template <class Enum> bool takeOneOf(Tokens &rest, ArrayRef<StringLiteral> words, Enum &choice) {
  for (auto [number, word] : enumerate(words)) {
    if (takeToken(rest, word)) {
      choice = static_cast<Enum>(number);
      return true;
    }
  }
  return false;
}

StringRef takeEither(Tokens &rest, StringRef first, StringRef second) {
  Tokens taken = takeKeyword(rest, first);
  return textOf(taken.empty() ? takeKeyword(rest, second) : taken);
}

/// Returns whether a linkage is written.
bool takeLinkage(Tokens &rest, TextGlobal &global) {
  bool hasLinkage = takeOneOf(rest, linkageWords, global.linkage);
  global.isDsoLocal = takeEither(rest, "dso_local", "dso_preemptable") == "dso_local";
  takeOneOf(rest, visibilityWords, global.visibility);
  global.dllStorage = takeEither(rest, "dllimport", "dllexport");
  return hasLinkage;
}

void takeAddress(Tokens &rest, TextGlobal &global) {
  global.unnamedAddress = takeEither(rest, "unnamed_addr", "local_unnamed_addr");
  global.addressSpace = textOf(takeKeyword(rest, "addrspace"));
}

/// Takes a clause that kerf has to understand, and returns false if the next one is no such.
bool takeKnownClause(Tokens &rest, TextGlobal &global) {
  if (rest.size() >= 2 && rest[0].text == "section") {
    global.section = unescape(rest[1]);
  } else if (rest.size() >= 2 && rest[0].text == "partition") {
    global.partition = textOf(rest.take_front(2));
  } else if (rest.size() >= 2 && rest[0].kind == NodeName && rest[1].kind == Node) {
    global.attachments.push_back(textOf(rest.take_front(2)));
  } else {
    Tokens comdat = takeKeyword(rest, "comdat");
    if (!comdat.empty())
      global.comdat = comdat.size() > 2 ? unescape(comdat[2]) : global.name;
    return !comdat.empty();
  }
  rest = rest.drop_front(2);
  return true;
}

void setName(const Token &name, TextGlobal &global) {
  global.spelling = name.text;
  if (!isNumbered(name))
    global.name = unescape(name);
}

Error parseFunction(Tokens rest, TextGlobal &global) {
  global.kind = SymbolKind::Function;
  global.isDefinition = rest.consume_front().text == "define";
  if (global.isDefinition && (rest.empty() || rest.consume_back().text != "{"))
    return makeError("a function's body does not start on its first line");
  while (takeKnownClause(rest, global)) {
  }
  takeLinkage(rest, global);
  Tokens result = takeItemsUntil(rest, [](const Token &token) { return token.kind == Global; });
  if (result.empty() || rest.size() < 3 || rest[1].text != "(")
    return makeError("a function lacks its type, its name or its parameters");
  global.type = textOf(lastType(result));
  global.convention = textOf(result.drop_back(lastType(result).size()));
  setName(rest.consume_front(), global);
  global.parameters = textOf(takeItem(rest));
  takeAddress(rest, global);

  auto startsOperand = [](const Token &token) {
    return hasWord("prefix prologue personality", token.text);
  };
  global.attributes = textOf(takeItemsUntil(rest, [&](const Token &token) {
    return token.kind == NodeName || startsOperand(token) ||
           hasWord("section partition comdat align gc", token.text);
  }));
  while (!rest.empty()) {
    if (startsOperand(rest.front()))
      global.operands =
          textOf(takeItemsUntil(rest, [](const Token &token) { return token.kind == NodeName; }));
    else if (!takeKnownClause(rest, global))
      global.clauses.push_back(textOf(takeKeyword(rest, rest.front().text)));
  }
  return Error::success();
}

/// An alias's own address space is written only as part of what it stands for.
StringRef addressSpaceOf(Tokens aliasee) {
  Tokens operands = inside(lastItem(aliasee));
  Tokens type = lastType(operands);
  if (operands.size() == type.size() || operands.drop_back(type.size()).back().text != "to")
    type = lastType(aliasee.take_until([](const Token &token) { return token.kind == Global; }));
  return type.empty() ? "" : textOf(type.drop_front());
}

Error parseData(Tokens rest, TextGlobal &global) {
  setName(rest.consume_front(), global);
  if (!takeToken(rest, "="))
    return makeError("a global's name is not followed by '='");
  bool hasLinkage = takeLinkage(rest, global);
  global.isDefinition =
      !hasLinkage || !is_contained({Linkage::External, Linkage::ExternWeak}, global.linkage);
  global.threadLocal = textOf(takeKeyword(rest, "thread_local"));
  takeAddress(rest, global);
  global.isExternallyInitialized = takeToken(rest, "externally_initialized");
  StringRef keyword = rest.empty() ? "" : rest.consume_front().text;
  if (!hasWord("global constant alias ifunc", keyword))
    return makeError("kerf does not know the keyword '" + keyword + "'");
  global.isConstant = keyword == "constant";
  if (!rest.empty() && rest.back().kind == Attributes)
    global.attributes = rest.consume_back().text;

  global.type = textOf(takeType(rest));
  if (keyword == "alias" || keyword == "ifunc") {
    global.kind = keyword == "alias" ? SymbolKind::Alias : SymbolKind::IFunc;
    global.isDefinition = true;
    if (!rest.empty() && rest.front().text == "(")
      global.parameters = textOf(takeItem(rest));
    takeToken(rest, ",");
  }
  Tokens value = takeItemsUntil(rest, [](const Token &token) { return token.text == ","; });
  if (global.type.empty() || global.isDefinition == value.empty())
    return makeError("a global lacks its type or its value");
  global.value = textOf(value);
  if (global.kind != SymbolKind::Variable)
    global.addressSpace = addressSpaceOf(value);
  for (Tokens clause : splitAtCommas(rest))
    if (!clause.empty() && !takeKnownClause(clause, global))
      global.clauses.push_back(textOf(clause));
  return Error::success();
}

} // namespace

Expected<TextGlobal> parseGlobal(Tokens line) {
  TextGlobal global{.text = textOf(line)};
  if (Error error = (line.front().kind == Global ? parseData : parseFunction)(line, global))
    return error;
  return global;
}

SmallVector<StringRef, 8> TextGlobal::parameterTypes() const {
  SmallVector<StringRef, 8> types;
  SmallVector<Token, 32> tokens = tokenize(parameters);
  for (Tokens parameter : splitAtCommas(inside(tokens)))
    types.push_back(textOf(takeType(parameter)));
  return types;
}

void TextGlobal::reduceToDeclaration() {
  if (!isDefinition)
    return;
  if (kind != SymbolKind::Variable)
    kind = parameters.empty() ? SymbolKind::Variable : SymbolKind::Function;
  isDefinition = false;
  linkage = Linkage::External;
  value = operands = body = dllStorage = "";
  comdat.clear();
  attachments.clear();
}

SmallVector<StringRef, 16> TextGlobal::callWithPoison(StringRef callee) const {
  SmallVector<StringRef, 8> types = parameterTypes();
  bool takesMore = !types.empty() && types.back() == "...";
  SmallVector<StringRef, 16> call = {"call ", convention, " ", type, " "};
  if (takesMore) {
    types.pop_back();
    call.push_back("(");
    for (StringRef parameter : types)
      call.append({parameter, ", "});
    call.push_back("...) ");
  }
  call.append({callee, "("});
  for (auto [number, parameter] : enumerate(types))
    call.append({number ? ", " : "", parameter, " poison"});
  call.push_back(")");
  return call;
}

void TextGlobal::print(function_ref<void(StringRef)> write) const {
  bool isFunction = kind == SymbolKind::Function;
  auto add = [&](ArrayRef<StringRef> parts, StringRef separator = " ") {
    for (StringRef part : parts) {
      if (!part.empty()) {
        write(separator);
        write(part);
      }
    }
  };

  if (isFunction) {
    write(isDefinition ? "define" : "declare");
    if (!isDefinition)
      add(attachments);
  } else {
    write(spelling);
    write(" =");
  }
  if (linkage != Linkage::External || (!isFunction && !isDefinition))
    add({linkageWords[to_underlying(linkage)]});
  add({isDsoLocal ? "dso_local" : "",
       visibility == Visibility::Default ? StringLiteral("")
                                         : visibilityWords[to_underlying(visibility)],
       dllStorage, threadLocal});

  if (isFunction) {
    add({convention, type, spelling});
    write(parameters);
    add({unnamedAddress, addressSpace, attributes});
  } else if (kind == SymbolKind::Variable) {
    add({unnamedAddress, addressSpace, isExternallyInitialized ? "externally_initialized" : "",
         isConstant ? "constant" : "global", type, value});
  } else {
    add({unnamedAddress, kind == SymbolKind::Alias ? "alias" : "ifunc", type, parameters});
    add({value}, ", ");
  }

  StringRef separator = isFunction ? " " : ", ";
  add({section.empty() ? "" : "section " + spellString(section), partition,
       comdat.empty() ? "" : "comdat(" + spellName('$', comdat) + ")"},
      separator);
  add(clauses, separator);
  add({operands});
  if (isDefinition || !isFunction)
    add(attachments, separator);
  if (!isFunction)
    add({attributes});
  add({body}, " {\n");
  write("\n");
}

std::string TextGlobal::toText() const {
  std::string printed;
  print([&](StringRef stretch) { printed += stretch; });
  return printed;
}

} // namespace kerf
