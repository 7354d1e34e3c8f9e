// This does for text what `ir/References.cpp` does for IR, and a test holds the two to each other.
// Most lines name no global, and are only counted.

#include "text/Uses.h"

#include "index/Layout.h"
#include "support/Words.h"

using namespace llvm;

namespace kerf {

using enum Token::Kind;

/// These are the parts of `call fastcc i32 @f(i32 %1) #2, !dbg !3`.
struct UseScanner::Call {
  /// The head is all that comes before the arguments, and ends with the callee.
  Tokens head, arguments, rest;
  bool isTailCall = false;

  /// Only the arguments' parenthesis touches a value. Those of attributes touch a keyword.
  static std::optional<Call> find(Tokens all) {
    for (Tokens rest = all; !rest.empty();) {
      const Token &last = takeItem(rest).back();
      if (!rest.empty() && rest.front().text == "(" && touches(last, rest.front()) &&
          (last.kind != Word || hasWord("null undef poison", last.text))) {
        Tokens head = all.drop_back(rest.size()), arguments = takeItem(rest);
        return Call{head, arguments, rest};
      }
    }
    return std::nullopt;
  }
};

static hash_code hashSignature(StringRef result, Tokens parameters) {
  hash_code hash = hash_value(result);
  for (Tokens parameter : splitAtCommas(inside(parameters)))
    hash = hash_combine(hash, textOf(takeType(parameter)));
  return hash;
}

/// A call spells out the callee's type only if that takes any number of arguments.
static hash_code hashSignatureOfCall(Tokens beforeCallee, Tokens arguments) {
  Tokens type = lastType(beforeCallee);
  if (!type.empty() && type.front().text == "(")
    return hashSignature(textOf(lastType(beforeCallee.drop_back(type.size()))), type);
  return hashSignature(textOf(type), arguments);
}

UseScanner::UseScanner(const TextModule &module, DenseSet<uint32_t> inliningGroups)
    : module(module), inliningGroups(std::move(inliningGroups)) {
  for (const TextGlobal &global : module.globals)
    signatures.push_back(hashSignature(global.type, tokenize(global.parameters)));
  hasPrintfTable = any_of(module.namedMetadata, [](const TextModule::NamedMetadata &list) {
    return list.spelling.drop_front() == printfTableName;
  });
}

void UseScanner::addGlobals(StringRef stretch, Symbols &symbols) const {
  for (const Reference &reference : module.referencesIn(stretch))
    if (reference.kind == Reference::Kind::Address && reference.target < module.symbolCount)
      symbols.push_back(reference.target);
}

void UseScanner::addMentions(StringRef stretch) {
  for (const Reference &reference : module.referencesIn(stretch))
    if (reference.kind == Reference::Kind::Node && module.isTuple(reference.target) &&
        seenNodes.insert(reference.target).second)
      addGlobals(module.nodes[reference.target], symbol->mentions);
}

void UseScanner::addNeighbours(StringRef stretch, Reason reason) {
  Symbols symbols;
  addGlobals(stretch, symbols);
  normalize(symbols);
  for (SymbolId neighbour : symbols)
    symbol->neighbours.push_back({neighbour, reason});
}

void UseScanner::scanConstants(Tokens all, bool isData) {
  addGlobals(textOf(all), symbol->addresses);
  for (Tokens rest = all; rest.size() > 2;) {
    StringRef word = rest.consume_front().text;
    if (word == "blockaddress")
      addNeighbours(rest[1].text, Reason::BlockAddress);
    if (!isData || word != "sub")
      continue;
    // "X - here" is an ordinary relocation; any other difference must be known to the assembler.
    rest = rest.drop_while([](const Token &token) { return token.kind == Word; });
    Tokens difference = takeItem(rest);
    SmallVector<Tokens, 8> operands = splitAtCommas(inside(difference));
    Symbols subtracted;
    for (Tokens operand : ArrayRef(operands).take_back())
      addGlobals(textOf(operand), subtracted);
    // A difference within this one is taken for the harder kind, which keeps the scan linear.
    auto isDifference = [](const Token &token) { return token.text == "sub"; };
    if (any_of(subtracted, [&](SymbolId id) { return id != own; }) ||
        any_of(difference, isDifference))
      addNeighbours(textOf(difference), Reason::AddressDifference);
    scanConstants(difference, /*isData=*/false);
  }
}

bool UseScanner::isInlined(StringRef attributes) const {
  std::optional<uint32_t> group = module.firstIn(attributes, Reference::Kind::Attributes);
  return group && inliningGroups.contains(*group);
}

void UseScanner::scanDirectCall(const Call &call, uint32_t id) {
  const TextGlobal &callee = module.globals[id];
  symbol->mayUsePrintfBuffer |=
      hasPrintfTable && hasWord("__printf_alloc llvm.amdgcn.implicitarg.ptr", callee.name);
  if (callee.name == "llvm.localrecover")
    addNeighbours(textOf(call.arguments), Reason::FrameRecovery);
  if (callee.isIntrinsic())
    return;

  bool isFunction = callee.kind == SymbolKind::Function;
  symbol->calls.push_back(id);
  symbol->inlinesCalls |= callee.isDefinition && (isInlined(textOf(call.rest)) ||
                                                  (isFunction && isInlined(callee.attributes)));
  if (call.isTailCall)
    symbol->tailCalls.push_back(id);
  if (isFunction && signatures[id] == hashSignatureOfCall(call.head.drop_back(), call.arguments))
    symbol->callOrder.push_back(id);
  else
    symbol->looseCalls.push_back(id);
}

void UseScanner::scanIndirectCall(const Call &call) {
  // Inline assembly ends with `"text", "constraints"`.
  if (call.head.size() > 3 && call.head.back().kind == String) {
    if (std::string text = unescape(call.head.drop_back(2).back()); !text.empty())
      symbol->assembly.push_back(std::move(text));
    return;
  }
  calledValues.push_back(call.head.back().text);
  Tokens hint = call.rest.drop_until([](const Token &token) { return token.text == "!callees"; });
  std::optional<uint32_t> list = module.firstIn(textOf(hint.take_front(2)), Reference::Kind::Node);
  Symbols targets;
  if (list)
    addGlobals(module.nodes[*list], targets);
  auto isFunction = [&](SymbolId id) { return module.globals[id].kind == SymbolKind::Function; };
  if (list && all_of(targets, isFunction) &&
      targets.size() == splitAtCommas(inside(lastItem(tokenize(module.nodes[*list])))).size())
    append_range(symbol->hintedCalls, targets);
  else
    symbol->callsUnknown = true;
}

/// An address that goes anywhere but into one of a few known instructions may come to be read.
void UseScanner::scanReads(StringRef opcode, Tokens operands, bool mayRead) {
  if (!mayRead || hasWord("icmp ret atomicrmw cmpxchg", opcode))
    return;
  SmallVector<Tokens, 8> list = splitAtCommas(operands);
  if (opcode == "store" && !list.empty())
    operands = list.front();
  // The first operand of `getelementptr` is a type, and the second is the address.
  auto isComputed = [](Tokens index) { return !index.empty() && index.back().kind == Local; };
  bool isIndexed =
      opcode == "getelementptr" && list.size() > 2 && any_of(drop_begin(list, 2), isComputed);
  addGlobals(textOf(operands), isIndexed ? symbol->indexedLoads : symbol->loads);
}

void UseScanner::scanInstruction(StringRef line) {
  // A debug record, and a line that continues an instruction, are indented further.
  bool isInstruction =
      line.size() > 2 && line.starts_with("  ") && line[2] != ' ' && line[2] != ']';
  if (line.ltrim().starts_with("#dbg_") || line.contains(" call void @llvm.dbg."))
    return;
  symbol->instructions += isInstruction;
  if (!line.contains('@') && symbol->accessesMemory && !line.contains("call") &&
      !line.contains("invoke "))
    return;

  tokenize(line, tokens);
  Tokens rest = tokens;
  StringRef result = rest.size() > 2 && rest[1].text == "=" ? rest.front().text : "";
  rest = rest.drop_front(result.empty() ? 0 : 2);
  bool isTailCall = takeToken(rest, "tail") || takeToken(rest, "musttail");
  takeToken(rest, "notail");
  if (rest.empty())
    return;
  StringRef opcode = rest.consume_front().text;
  scanConstants(rest, /*isData=*/false);

  bool mayRead = true;
  if (std::optional<Call> call =
          hasWord("call invoke callbr", opcode) ? Call::find(rest) : std::nullopt) {
    call->isTailCall = isTailCall;
    std::optional<uint32_t> callee =
        module.firstIn(call->head.back().text, Reference::Kind::Callee);
    if (callee)
      scanDirectCall(*call, *callee);
    else
      scanIndirectCall(*call);
    // The back end expands intrinsics, but never looks into a callee that has a body.
    mayRead = callee && !module.globals[*callee].isDefinition;
  }
  scanReads(opcode, rest, mayRead);

  // The second operand of both `load` and `store` is the address.
  SmallVector<Tokens, 8> operands = splitAtCommas(rest);
  Tokens address = operands.size() > 1 ? operands[1] : Tokens();
  std::ignore = takeType(address);
  bool hasConstantAddress = !address.empty() && address.front().kind != Local;
  if (opcode == "load" && hasConstantAddress)
    loadedFrom[result] = textOf(address);
  symbol->accessesMemory |=
      opcode == "store" ? !hasConstantAddress
                        : hasWord("load call invoke callbr atomicrmw cmpxchg fence va_arg", opcode);
}

void UseScanner::scan(SymbolId id, Symbol &scanned) {
  own = id;
  symbol = &scanned;
  loadedFrom.shrink_and_clear();
  calledValues.clear();
  seenNodes = {};
  const TextGlobal &global = module.globals[id];
  for (StringRef data : {global.value, global.operands}) {
    // Most large initializers are only numbers.
    if (data.contains('@')) {
      tokenize(data, tokens);
      scanConstants(tokens, /*isData=*/true);
    }
  }
  for (StringRef line : split(global.body, '\n'))
    scanInstruction(line);
  addMentions(global.text);

  // The back end makes a direct call of one through a constant table, and then needs the callee.
  Symbols tables;
  for (StringRef value : calledValues)
    addGlobals(loadedFrom.lookup(value), tables);
  normalize(tables);
  for (SymbolId table : tables)
    if (module.globals[table].isConstant)
      addNeighbours(module.globals[table].value, Reason::CalleeInTable);
}

} // namespace kerf
