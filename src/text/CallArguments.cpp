#include "text/CallArguments.h"

#include "support/Words.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

using enum Token::Kind;

/// `ArgumentPromotionPass` gives up on a pointer with more parts than this.
constexpr size_t mostPromotedParts = 3;

/// Follows generic pointers in one function back to the casts that made them.
class PointerOrigins {
public:
  explicit PointerOrigins(StringRef body) : body(body) {}

  /// `value` ends with the pointer, which may be a constant expression. Returns 0 if none is known.
  unsigned addressSpaceOf(Tokens value);

private:
  StringRef body;
  /// This has what follows the `=` of each cast and each `getelementptr`, once it is needed.
  std::optional<DenseMap<StringRef, StringRef>> definitions;
};

unsigned PointerOrigins::addressSpaceOf(Tokens value) {
  auto castFrom = [](StringRef text) {
    unsigned space = 0;
    StringRef operand = text.split("addrspacecast ").second.ltrim('(');
    return operand.consume_front("ptr addrspace(") && !operand.consumeInteger(10, space) ? space
                                                                                         : 0;
  };
  if (value.back().kind != Local)
    return textOf(value).contains("toint ") || textOf(value).contains("toaddr ")
               ? 0
               : castFrom(textOf(value));
  if (!definitions) {
    definitions.emplace();
    for (StringRef line : split(body, '\n'))
      if (auto [name, rest] = line.ltrim().split(" = ");
          rest.starts_with("addrspacecast ") || rest.starts_with("getelementptr "))
        (*definitions)[name] = rest;
  }
  // Unreachable code may define a pointer by itself.
  StringRef definition = definitions->lookup(value.back().text);
  for (size_t steps = definitions->size(); steps > 0 && definition.starts_with("get"); --steps) {
    SmallVector<Token, 32> tokens = tokenize(definition);
    definition = definitions->lookup(splitAtCommas(tokens)[1].back().text);
  }
  return definition.starts_with("addrspacecast ") ? castFrom(definition) : 0;
}

Parameter describeArgument(Tokens argument, bool callerHasStack, PointerOrigins &origins) {
  StringRef type = textOf(takeType(argument));
  if (argument.empty())
    return {};
  // The sign of an exponent makes three tokens of `2.5e+00`.
  bool hasPlus = argument.size() >= 3 && argument.drop_back().back().text == "+";
  Tokens whole = argument.take_back(hasPlus ? 3 : 1);
  const Token &value = whole.front();
  bool isNumber = value.kind == Word && (isDigit(value.text.front()) || value.text.front() == '-' ||
                                         hasWord("true false", value.text));
  // The caller's back end may yet move a variable from its stack to LDS.
  constexpr unsigned stack = 5;
  unsigned space = type == "ptr" ? origins.addressSpaceOf(argument) : 0;
  return {.common = isNumber                  ? textOf(whole).str()
                    : space && space != stack ? "addrspace(" + utostr(space) + ")"
                                              : "",
          .mayBeStack = callerHasStack && value.kind == Local &&
                        (type == "ptr" || type == "ptr addrspace(5)")};
}

/// A call that is handed the pointer counts for nothing, since its callee may be promoted first.
bool readsLittle(StringRef body, StringRef pointer) {
  DenseSet<StringRef> pointers = {pointer}, read;
  SmallVector<Token, 64> tokens;
  for (StringRef line : split(body, '\n')) {
    tokenize(line, tokens);
    bool hasResult = tokens.size() > 2 && tokens[1].text == "=";
    Tokens rest = Tokens(tokens).drop_front(hasResult ? 2 : 0);
    const Token *use =
        find_if(rest, [&](const Token &each) { return pointers.contains(each.text); });
    if (use == rest.end() || rest.front().text.starts_with("#dbg_"))
      continue;
    auto isLocal = [](const Token &token) { return token.kind == Local; };
    if (rest.front().text == "load")
      read.insert(use->text);
    else if (rest.front().text == "getelementptr" && std::none_of(use + 1, rest.end(), isLocal))
      pointers.insert(tokens.front().text);
    else if (!line.contains(" call ") || line.contains(" @llvm.mem"))
      return false;
    if (read.size() > mostPromotedParts)
      return false;
  }
  return true;
}

void meet(Parameters &all, const Parameters &more) {
  if (all.empty())
    all = more;
  for (auto [known, other] : zip(all, more)) {
    if (known.common != other.common)
      known.common.clear();
    known.mayBeStack |= other.mayBeStack;
  }
}

} // namespace

DenseMap<SymbolId, Parameters> compareCalls(const TextModule &module, const Index &index,
                                            const std::vector<bool> &live) {
  DenseMap<SymbolId, Parameters> all;
  SmallVector<Token, 64> tokens;
  for (SymbolId caller : index.ids()) {
    StringRef body = module.globals[caller].body;
    if (!live[caller] || index[caller].calls.empty())
      continue;
    bool hasStack = !index[caller].isEntryPoint() || body.contains(" = alloca ");
    PointerOrigins origins(body);
    for (const Reference &call : module.referencesIn(body)) {
      if (call.kind != Reference::Kind::Callee || call.target >= module.symbolCount)
        continue;
      tokenize(module.text.substr(call.offset + call.length).split('\n').first, tokens);
      Tokens rest = tokens;
      Parameters passed;
      for (Tokens argument : splitAtCommas(inside(takeItem(rest))))
        passed.push_back(describeArgument(argument, hasStack, origins));
      meet(all[call.target], passed);
    }
  }

  for (auto &[callee, parameters] : all) {
    const TextGlobal &function = module.globals[callee];
    tokenize(function.parameters, tokens);
    for (auto [declared, parameter] : zip(splitAtCommas(inside(tokens)), parameters))
      parameter.isPromotable = parameter.mayBeStack && !declared.empty() &&
                               readsLittle(function.body, declared.back().text);
  }
  return all;
}

} // namespace kerf
