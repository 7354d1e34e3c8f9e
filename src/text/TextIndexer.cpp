#include "text/TextIndexer.h"

#include "support/Words.h"
#include "text/DebugNodes.h"
#include "text/TypeSizes.h"
#include "text/Unoptimized.h"
#include "text/Uses.h"

using namespace llvm;

namespace kerf {
namespace {

struct AttributeGroup {
  /// These are the attributes that are keywords, without their arguments.
  StringSet<> keywords;
  StringMap<std::string> strings;

  explicit AttributeGroup(StringRef text) {
    SmallVector<Token, 32> tokens = tokenize(text);
    for (Tokens rest = inside(tokens); !rest.empty();) {
      const Token &first = takeItem(rest).front();
      bool hasValue = takeToken(rest, "=") && !rest.empty();
      std::string value = hasValue ? unescape(takeItem(rest).front()) : "";
      if (first.kind == Token::Kind::String)
        strings[unescape(first)] = std::move(value);
      else
        keywords.insert(first.text);
    }
  }
};

/// These are the prefixes of `DataLayout::getPrivateGlobalPrefix`, for ELF and for no format.
StringRef privatePrefixOf(StringRef dataLayout) {
  return is_contained(split(dataLayout, '-'), "m:e") ? ".L" : "";
}

EntryKind entryKindOf(StringRef convention) {
  StringRef word = convention.split(' ').first;
  if (hasWord("amdgpu_kernel ptx_kernel spir_kernel", word))
    return EntryKind::Kernel;
  return hasWord("amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_es amdgpu_hs amdgpu_ls", word)
             ? EntryKind::Shader
             : EntryKind::None;
}

bool hasAttachment(const TextGlobal &global, StringRef name) {
  return any_of(global.attachments,
                [&](StringRef attachment) { return attachment.split(' ').first == name; });
}

class TextIndexer {
public:
  explicit TextIndexer(const TextModule &module) : module(module), sizes(module) {}

  Expected<Index> build(TextIndexOptions options);

private:
  void describeModule();
  void describeGlobal(const TextGlobal &global, Symbol &symbol) const;
  void describeVariable(const TextGlobal &variable, Symbol &symbol);
  void describeFunction(const TextGlobal &function, Symbol &symbol) const;
  void addList(SymbolId list, const UseScanner &scanner);
  void addNamedMetadata(const UseScanner &scanner);
  Error describeAliases();

  const TextModule &module;
  TypeSizes sizes;
  std::vector<AttributeGroup> groups;
  Index index;
};

void TextIndexer::describeModule() {
  index.triple = readTriple(module.triple);
  index.privatePrefix = privatePrefixOf(module.dataLayout);
  index.assembly = module.assembly;
  for (const TextModule::NamedMetadata &list : module.namedMetadata) {
    index.namedMetadata.insert(unescape({Token::Kind::NodeName, list.spelling}));
    if (list.spelling != "!llvm.module.flags")
      continue;
    for (StringRef entry : list.entries) {
      if (std::optional<uint32_t> node = module.firstIn(entry, Reference::Kind::Node)) {
        SmallVector<Token, 32> flag = tokenize(module.nodes[*node]);
        if (auto *name = std::ranges::find(flag, Token::Kind::String, &Token::kind);
            name != flag.end())
          index.moduleFlags.insert(unescape(*name));
      }
    }
  }
  for (const TextGlobal &intrinsic : drop_begin(module.globals, module.symbolCount))
    index.intrinsics.insert(intrinsic.name);
  for (StringRef text : module.attributeGroups)
    index.attributeSets.push_back(groups.emplace_back(text).strings);
}

/// The rules are those of `GlobalValue::isInterposable` and `GlobalValue::mayBeDerefined`.
void TextIndexer::describeGlobal(const TextGlobal &global, Symbol &symbol) const {
  using enum Linkage;
  symbol = {.name = global.name,
            .comdat = global.comdat,
            .section = global.section,
            .kind = global.kind,
            .linkage = global.linkage,
            .visibility = global.visibility,
            .isDefinition = global.isDefinition,
            .hasUnnamedAddress = !global.unnamedAddress.empty(),
            .hasFunctionType = !global.parameters.empty()};
  bool isDsoLocal =
      global.isDsoLocal || symbol.isLocal() || global.visibility != Visibility::Default;
  symbol.isInterposable =
      is_contained({WeakAny, LinkOnceAny, Common, ExternWeak}, global.linkage) ||
      (!isDsoLocal && index.moduleFlags.contains("SemanticInterposition"));
  symbol.isExact = !symbol.isInterposable &&
                   !is_contained({WeakOdr, LinkOnceOdr, AvailableExternally}, global.linkage);
  if (global.linkage == Appending && global.isDefinition)
    symbol.list = listKindOf(global.name);
}

void TextIndexer::describeVariable(const TextGlobal &variable, Symbol &symbol) {
  TypeSizes::Size size = sizes.of(variable.type);
  symbol.addressSpace = addressSpaceNumber(variable.addressSpace);
  symbol.isConstant = variable.isConstant;
  symbol.isExternallyInitialized = variable.isExternallyInitialized;
  symbol.hasAbsoluteAddress = hasAttachment(variable, "!absolute_symbol");
  symbol.holdsNamedBarrier = symbol.isWorkGroupMemory() && size.hasTargetType;
  if (!variable.isDefinition)
    return;
  symbol.bytes = size.bytes;
  symbol.hasBlankValue = hasWord("zeroinitializer undef poison", variable.value);
  symbol.isStaticLocal = any_of(debugNodesOf(module, variable), [&](uint32_t node) {
    return findSubprogram(module, node).has_value();
  });
}

void TextIndexer::describeFunction(const TextGlobal &function, Symbol &symbol) const {
  if (function.isDefinition)
    symbol.entry = entryKindOf(function.convention);
  std::optional<uint32_t> group = module.firstIn(function.attributes, Reference::Kind::Attributes);
  auto has = [&](StringRef keyword) {
    return hasWord(function.attributes, keyword) ||
           (group && groups[*group].keywords.contains(keyword));
  };
  symbol.attributes = group ? *group + 1 : 0;
  symbol.hasUnusualParameters =
      function.parameters.ends_with("...)") || function.parameters.contains(" byval(");
  symbol.isNoInline = has("noinline");
  symbol.isAlwaysInline = has("alwaysinline");
  symbol.isNoRecurse = has("norecurse");
  symbol.sanitizesAddresses = has("sanitize_address");
  symbol.isExact &= !function.isDefinition || !(has("nobuiltin") || has("noipa"));
}

void TextIndexer::addList(SymbolId list, const UseScanner &scanner) {
  ListKind kind = index[list].list;
  std::vector<StringRef> entries = entriesOf(module.globals[list]);
  for (auto [position, text] : enumerate(entries)) {
    ListEntry entry{list, static_cast<uint32_t>(position), kind, noSymbol, {}};
    scanner.addGlobals(text, entry.symbols);
    normalize(entry.symbols);

    StringRef subject = text;
    if (kind != ListKind::Used) {
      SmallVector<Token, 32> tokens = tokenize(text);
      SmallVector<Tokens, 8> fields = splitAtCommas(inside(lastItem(tokens)));
      size_t place = kind == ListKind::Constructors ? 1 : 0;
      subject = place < fields.size() ? textOf(fields[place]) : "";
    }
    // An address within a global is not that global, as in `Value::stripPointerCasts`.
    Symbols named;
    scanner.addGlobals(subject, named);
    if (named.size() == 1 && !subject.contains("getelementptr "))
      entry.subject = named.front();
    index.listEntries.push_back(std::move(entry));
  }
}

/// An entry such as `!{ptr @kernel, !"uses", ptr @texture}` belongs to its first global.
void TextIndexer::addNamedMetadata(const UseScanner &scanner) {
  DenseSet<uint32_t> seen;
  for (const TextModule::NamedMetadata &list : module.namedMetadata) {
    for (StringRef entry : list.entries) {
      Symbols symbols;
      if (std::optional<uint32_t> node = module.firstIn(entry, Reference::Kind::Node);
          node && seen.insert(*node).second)
        scanner.addGlobals(module.nodes[*node], symbols);
      if (symbols.size() > 1)
        append_range(index.symbols[symbols.front()].mentions, drop_begin(symbols));
    }
  }
}

/// An alias has the comdat and the section of the object behind it.
Error TextIndexer::describeAliases() {
  enum class State : uint8_t { New, Open, Done };
  std::vector<State> states(index.symbols.size());
  for (SymbolId start : index.ids()) {
    SmallVector<SymbolId> chain;
    SymbolId at = start;
    for (; index[at].isAlias() && !index[at].addresses.empty() && states[at] == State::New;
         at = index[at].addresses.front()) {
      states[at] = State::Open;
      chain.push_back(at);
    }
    if (states[at] == State::Open)
      return makeError("the alias '" + index[at].name + "' stands for itself");
    for (SymbolId id : chain) {
      Symbol &alias = index.symbols[id];
      states[id] = State::Done;
      alias.comdat = index[at].comdat;
      alias.section = index[at].section;
      alias.isPlainAlias = alias.addresses.size() == 1 &&
                           tokenize(module.globals[id].value).back().kind == Token::Kind::Global;
    }
  }
  return Error::success();
}

Expected<Index> TextIndexer::build(TextIndexOptions options) {
  describeModule();
  DenseSet<uint32_t> inliningGroups;
  for (auto [number, group] : enumerate(groups))
    if (group.keywords.contains("alwaysinline"))
      inliningGroups.insert(number);
  UseScanner scanner(module, std::move(inliningGroups));

  index.symbols.resize(module.symbolCount);
  for (SymbolId id : index.ids()) {
    const TextGlobal &global = module.globals[id];
    Symbol &symbol = index.symbols[id];
    describeGlobal(global, symbol);
    if (symbol.isVariable())
      describeVariable(global, symbol);
    else if (symbol.isFunction())
      describeFunction(global, symbol);
    if (symbol.isList()) {
      addList(id, scanner);
    } else {
      scanner.scan(id, symbol);
      symbol.isAssociated = hasAttachment(global, "!associated");
    }
  }
  if (Error error = describeAliases())
    return error;
  addNamedMetadata(scanner);
  if (options.isUnoptimized)
    describeUnoptimized(module, index);
  completeIndex(index);
  if (options.internalizes)
    expectInternalizing(index);
  return std::move(index);
}

} // namespace

Expected<Index> indexText(const TextModule &module, TextIndexOptions options) {
  return TextIndexer(module).build(options);
}

std::vector<StringRef> entriesOf(const TextGlobal &list) {
  SmallVector<Token, 32> tokens = tokenize(list.value);
  std::vector<StringRef> entries;
  for (Tokens entry : splitAtCommas(inside(tokens)))
    entries.push_back(textOf(entry));
  return entries;
}

} // namespace kerf
