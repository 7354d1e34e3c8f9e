// The first pass finds the entities, and the second resolves the references, which may point
// forward. Both take time in proportion to the text.

#include "text/TextModule.h"

#include "support/Limits.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

using enum Token::Kind;

StringRef takeLine(StringRef &rest) {
  StringRef line = rest.take_front(rest.find('\n'));
  rest = rest.substr(line.size() + 1);
  return line;
}

StringRef stretchBetween(const char *start, const char *end) {
  return {start, static_cast<size_t>(end - start)};
}

class Parser {
public:
  Parser(StringRef text, bool isLinked) : isLinked(isLinked) { module.text = text; }

  Expected<TextModule> parse();

private:
  Error readEntity(StringRef line, StringRef &rest);
  Error readGlobal(StringRef &rest);
  Error readDefinition(Tokens value);
  void readAssembly(StringRef &rest);
  Error define(const Token &name, size_t place);
  bool hasOrderByChance() const;
  Error orderGlobals();
  Error resolveLine(StringRef line);
  Error resolve(const Token &token, Reference::Kind kind);
  Error forEachLine(function_ref<Error(StringRef line, StringRef &rest)> read) const;

  bool isLinked;
  TextModule module;
  SmallVector<Token, 64> tokens;
  /// This maps each name, with its sigil, to its place in the list of its kind.
  DenseMap<StringRef, uint32_t> places;
  bool hasNumberedTypes = false;
};

Error Parser::define(const Token &name, size_t place) {
  if (!places.try_emplace(name.text, place).second)
    return makeError("'" + name.text + "' is defined twice");
  return Error::success();
}

Error Parser::readGlobal(StringRef &rest) {
  Expected<TextGlobal> global = parseGlobal(tokens);
  if (!global)
    return global.takeError();
  if (global->kind == SymbolKind::Function && global->isDefinition) {
    const char *start = rest.begin();
    StringRef last;
    while (!rest.empty() && !last.starts_with("}"))
      last = takeLine(rest);
    if (!last.starts_with("}"))
      return makeError("the body of '" + global->spelling + "' has no end");
    global->body = stretchBetween(start, last.begin() + 1);
    global->text = stretchBetween(global->text.begin(), global->body.end());

    SmallVector<Token, 32> parameters = tokenize(global->parameters);
    for (Tokens parameter : splitAtCommas(inside(parameters)))
      module.hasNamedValues |=
          parameter.size() > 1 && parameter.back().kind == Local && !isNumbered(parameter.back());
  }
  module.globals.push_back(std::move(*global));
  return Error::success();
}

/// Up to LLVM 22 each line is `module asm "text"`. Since then the strings follow on lines of their
/// own, and the keyword may have properties in parentheses.
void Parser::readAssembly(StringRef &rest) {
  const char *start = tokens.front().text.begin(), *end = tokens.back().text.end();
  Tokens strings = Tokens(tokens).drop_front();
  std::ignore = takeKeyword(strings, "asm");
  if (module.assemblyLines.empty())
    module.assemblyKeyword = textOf(Tokens(tokens).drop_back(strings.size()));
  else
    start = module.assemblyLines.begin();
  for (const Token &string : strings)
    module.assembly += unescape(string) + '\n';
  while (rest.ltrim(' ').starts_with("\"")) {
    tokenize(takeLine(rest), tokens);
    module.assembly += unescape(tokens.front()) + '\n';
    end = tokens.back().text.end();
  }
  module.assemblyLines = stretchBetween(start, end);
}

/// Reads an entity of the form `NAME = VALUE`.
Error Parser::readDefinition(Tokens value) {
  const Token &name = *(value.begin() - 2);
  if (name.kind == Local && takeToken(value, "type")) {
    hasNumberedTypes |= isNumbered(name);
    module.types.push_back({name.text, textOf(value)});
    return define(name, module.types.size() - 1);
  }
  if (name.kind == Attributes) {
    module.attributeGroups.push_back(textOf(value));
    return define(name, module.attributeGroups.size() - 1);
  }
  if (name.kind == Comdat && takeToken(value, "comdat")) {
    module.comdats[unescape(name)] = textOf(value);
  } else if (name.kind == NodeName && takeToken(value, "!")) {
    module.namedMetadata.push_back({name.text, {}});
    for (Tokens entry : splitAtCommas(inside(value)))
      module.namedMetadata.back().entries.push_back(textOf(entry));
  } else if (name.text == "source_filename") {
    module.sourceLine = textOf(tokens);
  } else if (name.text == "datalayout") {
    module.layoutLine = textOf(tokens);
    module.dataLayout = unescape(value.front());
  } else if (name.text == "triple") {
    module.tripleLine = textOf(tokens);
    module.triple = unescape(value.front());
  } else {
    return makeError("kerf does not know the entity '" + name.text.take_front(80) + "'");
  }
  return Error::success();
}

Error Parser::readEntity(StringRef line, StringRef &rest) {
  // Most lines of a module with debug info are nodes, and this pass needs only their numbers.
  if (auto [name, value] = line.split(" = ");
      name.size() > 1 && name[0] == '!' && isDigit(name[1])) {
    module.nodes.push_back(value.rtrim());
    return define({Node, name}, module.nodes.size() - 1);
  }
  tokenize(line, tokens);
  // A line that starts with `^` belongs to a summary, which the next compiler would work out anew.
  if (tokens.empty() || tokens[0].text == "^")
    return Error::success();
  if (tokens[0].kind == Global || tokens[0].text == "define" || tokens[0].text == "declare")
    return readGlobal(rest);
  if (tokens.size() > 1 && tokens[0].text == "module" && tokens[1].text == "asm") {
    readAssembly(rest);
    return Error::success();
  }
  size_t equals = tokens[0].text == "attributes" || tokens[0].text == "target" ? 2 : 1;
  if (tokens.size() <= equals + 1 || tokens[equals].text != "=")
    return makeError("kerf does not know the keyword '" + tokens[0].text.take_front(80) + "'");
  return readDefinition(Tokens(tokens).drop_front(equals + 1));
}

/// Up to LLVM 18, clang lists what the host uses in the order of its own pointers, which differs
/// from run to run. A linker then takes the module's globals in the order of that list.
bool Parser::hasOrderByChance() const {
  auto isList = [](const TextGlobal &global) {
    return global.name.starts_with("__clang_gpu_used_external");
  };
  auto namesOldClang = [](StringRef node) {
    unsigned major = 0;
    StringRef version = node.starts_with("!{!\"") ? node.split("clang version ").second : "";
    return !version.consumeInteger(10, major) && major <= 18;
  };
  return isLinked && any_of(module.globals, isList) && any_of(module.nodes, namesOldClang);
}

Error Parser::orderGlobals() {
  // A program may walk the variables of a named section in their order.
  if (hasOrderByChance())
    std::ranges::stable_sort(module.globals, {}, [](const TextGlobal &global) {
      return global.section.empty() ? withoutNumber(global.name) : "";
    });
  std::ranges::stable_sort(module.globals, {}, [](const TextGlobal &global) {
    return std::pair(global.isIntrinsic(), global.kind);
  });
  for (auto [place, global] : enumerate(module.globals)) {
    module.symbolCount += !global.isIntrinsic();
    if (Error error = define({Global, global.spelling}, place))
      return error;
  }
  return Error::success();
}

Error Parser::resolve(const Token &token, Reference::Kind kind) {
  auto found = places.find(token.text);
  if (found != places.end())
    module.references.push_back({static_cast<uint32_t>(token.text.begin() - module.text.begin()),
                                 static_cast<uint32_t>(token.text.size()), found->second, kind});
  else if (kind != Reference::Kind::Type)
    return makeError("'" + token.text + "' is not defined");
  return Error::success();
}

Error Parser::resolveLine(StringRef line) {
  StringRef comment = tokenize(line, tokens);
  bool isInstruction = line.starts_with(" ");
  if (tokens.size() > 1) {
    bool isLabel = !isInstruction && tokens[1].text == ":" && !isDigit(line.front());
    module.hasNamedValues |= isLabel || (isInstruction && tokens[0].kind == Local &&
                                         !isNumbered(tokens[0]) && tokens[1].text == "=");
  }

  bool isDebugInfo = false;
  for (auto [place, token] : enumerate(tokens)) {
    const Token *next = place + 1 < tokens.size() ? &tokens[place + 1] : nullptr;
    bool isApplied = next && next->text == "(" && touches(token, *next);
    Reference::Kind kind = Reference::Kind::Type;
    if (token.kind == Global) {
      bool isCalled = isInstruction && isApplied && place > 0 &&
                      tokens[place - 1].text != "dso_local_equivalent" &&
                      tokens[place - 1].text != "no_cfi";
      kind = isDebugInfo ? Reference::Kind::DebugValue
             : isCalled  ? Reference::Kind::Callee
                         : Reference::Kind::Address;
    } else if (token.kind == Attributes || token.kind == Node) {
      kind = token.kind == Node ? Reference::Kind::Node : Reference::Kind::Attributes;
    }
    isDebugInfo |= isApplied && (token.kind == NodeName || token.text.starts_with("#dbg_") ||
                                 token.text.starts_with("@llvm.dbg."));
    if (kind != Reference::Kind::Type ||
        (token.kind == Local && (hasNumberedTypes || !isNumbered(token))))
      if (Error error = resolve(token, kind))
        return error;
  }
  if (!comment.empty())
    module.references.push_back({static_cast<uint32_t>(comment.begin() - module.text.begin()),
                                 static_cast<uint32_t>(comment.size()), 0,
                                 Reference::Kind::Comment});
  return Error::success();
}

Error Parser::forEachLine(function_ref<Error(StringRef, StringRef &)> read) const {
  for (StringRef rest = module.text; !rest.empty();) {
    StringRef line = takeLine(rest);
    if (Error error = read(line, rest))
      return makeError("line " +
                       Twine(stretchBetween(module.text.begin(), line.begin()).count('\n') + 1) +
                       " of its text: " + toString(std::move(error)));
  }
  return Error::success();
}

Expected<TextModule> Parser::parse() {
  if (module.text.size() >= maxInputBytes)
    return makeError("its text is larger than the limit of " + Twine(maxInputBytes >> 30) + " GiB");
  if (Error error =
          forEachLine([&](StringRef line, StringRef &rest) { return readEntity(line, rest); }))
    return error;
  if (Error error = orderGlobals())
    return error;
  if (Error error = forEachLine([&](StringRef line, StringRef &) { return resolveLine(line); }))
    return error;
  return std::move(module);
}

} // namespace

Expected<TextModule> TextModule::parse(StringRef text, bool isLinked) {
  return Parser(text, isLinked).parse();
}

ArrayRef<Reference> TextModule::referencesIn(StringRef stretch) const {
  if (std::less()(stretch.begin(), text.begin()) || std::less()(text.end(), stretch.end()))
    return {};
  size_t start = stretch.begin() - text.begin();
  ArrayRef<Reference> rest = references;
  rest =
      rest.drop_front(std::ranges::lower_bound(rest, start, {}, &Reference::offset) - rest.begin());
  return rest.take_while([&](const Reference &reference) {
    return size_t{reference.offset} + reference.length <= start + stretch.size();
  });
}

std::optional<uint32_t> TextModule::firstIn(StringRef stretch, Reference::Kind kind) const {
  for (const Reference &reference : referencesIn(stretch))
    if (reference.kind == kind)
      return reference.target;
  return std::nullopt;
}

StringRef TextModule::field(uint32_t node, StringRef name) const {
  SmallVector<Token, 32> tokens = tokenize(nodes[node]);
  for (Tokens entry : splitAtCommas(inside(lastItem(tokens))))
    if (takeToken(entry, name) && takeToken(entry, ":"))
      return textOf(entry);
  return "";
}

bool TextModule::isNodeOfKind(uint32_t node, StringRef name) const {
  StringRef value = nodes[node];
  value.consume_front("distinct ");
  return value.starts_with(name);
}

} // namespace kerf
