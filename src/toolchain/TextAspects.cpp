#include "toolchain/TextAspects.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {

/// The numbers of nodes, types and attribute groups shift with any change, and are left out. So are
/// the lines of debug records, which are indented further than instructions.
static uint64_t hashWithoutNumbers(const TextModule &piece, StringRef stretch) {
  std::string text;
  const char *copied = stretch.begin();
  for (const Reference &reference : piece.referencesIn(stretch)) {
    if (reference.isGlobal())
      continue;
    text.append(copied, piece.text.begin() + reference.offset);
    copied = piece.text.begin() + reference.offset + reference.length;
  }
  text.append(copied, stretch.end());
  uint64_t hash = 0;
  for (StringRef line : split(text, '\n'))
    if (!line.starts_with("    #dbg_"))
      hash = hash * 31 + xxh3_64bits(line);
  return hash;
}

Aspects findAspects(const TextModule &piece) {
  Aspects aspects;
  auto add = [&](uint64_t &aspect, StringRef text) {
    aspect = aspect * 31 + hashWithoutNumbers(piece, text);
  };
  for (const TextGlobal &global : piece.globals) {
    if (global.kind == SymbolKind::Variable && global.linkage != Linkage::Appending)
      add(aspects.constants, global.value);
    if (global.body.empty())
      continue;
    add(aspects.instructions, global.body);
    add(aspects.attributes, global.parameters);
    if (auto group = piece.firstIn(global.attributes, Reference::Kind::Attributes))
      add(aspects.attributes, piece.attributeGroups[*group]);
  }

  DenseSet<StringRef> lines;
  for (auto [node, text] : enumerate(piece.nodes))
    if (piece.isNodeOfKind(node, "!DILocation") || piece.isNodeOfKind(node, "!DISubprogram"))
      if (StringRef line = text.split("line: ").second.take_while(isDigit);
          lines.insert(line).second)
        aspects.debugLines += xxh3_64bits(line);
  return aspects;
}

} // namespace kerf
