// The numbers of types, nodes and attribute groups shift with any change to a piece. So a reference
// counts by what it stands for.

#include "toolchain/Outline.h"

#include "support/Record.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <cstring>

using namespace llvm;

namespace kerf {
namespace {

void append(std::string &text, uint64_t hash) {
  text.append(reinterpret_cast<const char *>(&hash), sizeof hash);
}

void mix(uint32_t &aspect, uint64_t hash) { aspect = aspect * 31 + static_cast<uint32_t>(hash); }

class Hasher {
public:
  explicit Hasher(const TextModule &piece)
      : isUsed(piece.globals.size()), piece(piece), types(piece.types.size()),
        nodes(piece.nodes.size()), groups(piece.attributeGroups.size()) {}

  Traits traitsOf(uint32_t place);

  /// This says for each global whether another function has referred to it so far.
  std::vector<bool> isUsed;

private:
  using Memo = std::vector<std::optional<uint64_t>>;

  bool isDebugNode(const Reference &reference) const {
    return reference.kind == Reference::Kind::Node && piece.isNodeOfKind(reference.target, "!DI");
  }
  uint64_t hashText(StringRef stretch, unsigned depth);
  uint64_t hashTarget(const Reference &reference, unsigned depth);
  void addBody(uint32_t place, Traits &traits);

  const TextModule &piece;
  Memo types, nodes, groups;
};

/// Debug info reaches most of a module, so it is followed no further than a function's own nodes.
uint64_t Hasher::hashText(StringRef stretch, unsigned depth) {
  std::string text;
  const char *copied = stretch.begin();
  for (const Reference &reference : piece.referencesIn(stretch)) {
    text.append(copied, piece.text.begin() + reference.offset);
    copied = piece.text.begin() + reference.offset + reference.length;
    if (!isDebugNode(reference))
      append(text, depth > 0 ? hashTarget(reference, depth - 1) : 0);
    else if (text.ends_with(", "))
      text.resize(text.size() - 2);
  }
  return xxh3_64bits(text.append(copied, stretch.end()));
}

constexpr unsigned deepest = 32;

uint64_t Hasher::hashTarget(const Reference &reference, unsigned depth) {
  uint32_t target = reference.target;
  auto once = [&](Memo &memo, StringRef text) {
    // A loop's node refers to itself, and then finds this zero.
    if (!memo[target]) {
      memo[target] = 0;
      memo[target] = hashText(text, isDebugNode(reference) ? 0 : depth);
    }
    return *memo[target];
  };
  switch (reference.kind) {
  case Reference::Kind::Type:
    return once(types, piece.types[target].body);
  case Reference::Kind::Node:
    return once(nodes, piece.nodes[target]);
  case Reference::Kind::Attributes:
    return once(groups, piece.attributeGroups[target]);
  case Reference::Kind::Comment:
    return 0;
  default:
    return hashOfName(piece.globals[target].name);
  }
}

void Hasher::addBody(uint32_t place, Traits &traits) {
  StringRef body = piece.globals[place].body;
  ArrayRef<Reference> references = piece.referencesIn(body);
  std::string text;
  for (StringRef line : split(body, '\n')) {
    size_t start = text.size();
    bool isDebugRecord = line.starts_with("    #dbg_");
    const char *copied = line.begin();
    while (!references.empty() && piece.text.begin() + references.front().offset < line.end()) {
      const Reference &reference = references.consume_front();
      text.append(copied, piece.text.begin() + reference.offset);
      copied = piece.text.begin() + reference.offset + reference.length;
      uint64_t hash = hashTarget(reference, deepest);
      if (isDebugNode(reference)) {
        mix(traits.debugInfo, hash);
        if (StringRef attachment = ", !dbg "; text.ends_with(attachment))
          text.resize(text.size() - attachment.size());
      } else if (reference.kind == Reference::Kind::Attributes) {
        mix(traits.attributes, hash);
      } else {
        append(text, hash);
      }
      if (!reference.isGlobal() || reference.target == place)
        continue;
      const TextGlobal &used = piece.globals[reference.target];
      isUsed[reference.target] = true;
      isDebugRecord |= used.name.starts_with("llvm.dbg.");
      if (isLiteral(used))
        mix(traits.constants, hashText(used.value, deepest));
    }
    if (isDebugRecord)
      text.resize(std::min(start, text.size()));
    else
      text.append(copied, line.end()) += '\n';
  }
  mix(traits.instructions, xxh3_64bits(text));
}

Traits Hasher::traitsOf(uint32_t place) {
  const TextGlobal &global = piece.globals[place];
  Traits traits{hashOfName(global.name)};
  for (StringRef stretch : {global.type, global.convention, global.parameters, global.attributes})
    mix(global.body.empty() ? traits.constants : traits.attributes, hashText(stretch, deepest));
  mix(traits.constants, hashText(global.value, deepest));
  for (StringRef attachment : global.attachments)
    for (const Reference &reference : piece.referencesIn(attachment))
      mix(isDebugNode(reference) ? traits.debugInfo : traits.attributes,
          hashTarget(reference, deepest));
  addBody(place, traits);
  return traits;
}

} // namespace

StringRef stemOf(StringRef name) {
  return withoutNumber(name.split(".static.").first.split(".intern.").first);
}

uint64_t hashOfName(StringRef name) { return xxh3_64bits(stemOf(name)); }

bool isLiteral(const TextGlobal &global) {
  return global.kind == SymbolKind::Variable && global.isConstant &&
         (global.linkage == Linkage::Private || global.name.empty() ||
          stemOf(global.name).contains('.'));
}

std::vector<OutlinedSymbol> outlineSymbols(const TextModule &piece) {
  Hasher hasher(piece);
  std::vector<OutlinedSymbol> symbols;
  for (uint32_t place = 0; place < piece.symbolCount; ++place)
    // A variable of another piece may be given only for its size.
    if (const TextGlobal &global = piece.globals[place];
        isUsersOwn(global) &&
        !(global.linkage == Linkage::AvailableExternally && global.isExternallyInitialized))
      symbols.push_back({place, hasher.traitsOf(place)});
  erase_if(symbols, [&](const OutlinedSymbol &symbol) {
    return hasher.isUsed[symbol.place] && isLiteral(piece.globals[symbol.place]);
  });
  for (OutlinedSymbol &symbol : symbols)
    if (const TextGlobal &global = piece.globals[symbol.place]; !global.body.empty())
      symbol.isRoot = isKernel(global) || !hasher.isUsed[symbol.place];
  return symbols;
}

Outline Outline::of(const TextModule &piece) {
  Outline outline;
  for (const OutlinedSymbol &symbol : outlineSymbols(piece)) {
    outline.symbols.push_back(symbol.traits);
    if (symbol.isRoot)
      outline.roots.emplace_back(stemOf(piece.globals[symbol.place].name));
  }
  return outline;
}

std::string Outline::toBytes() const {
  Record fields = roots;
  fields.emplace_back(reinterpret_cast<const char *>(symbols.data()),
                      symbols.size() * sizeof(Traits));
  return pack(fields);
}

Outline Outline::fromBytes(StringRef bytes) {
  Outline outline{.roots = unpack(bytes).value_or(Record())};
  if (outline.roots.empty())
    return outline;
  for (StringRef rest = outline.roots.back(); rest.size() >= sizeof(Traits);
       rest = rest.drop_front(sizeof(Traits)))
    std::memcpy(&outline.symbols.emplace_back(), rest.data(), sizeof(Traits));
  outline.roots.pop_back();
  return outline;
}

} // namespace kerf
