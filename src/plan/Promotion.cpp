// A local symbol that another part needs becomes external and hidden. It then shares a namespace
// with every object in the link, where a second module may have a `static int count` too. So its
// name gains a mark of the module: `count.kerf.1f3a9c0b7d2e4a68`.

#include "plan/Promotion.h"

#include "index/EmissionOrder.h"
#include "plan/CallGraph.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {

/// No two modules of a link have the same strong definitions, and editing a function leaves their
/// names alone. A module with none is known by its contents.
static std::string moduleMark(const Program &program) {
  std::string names;
  for (const Symbol &symbol : program.index().symbols)
    if (symbol.isDefinition && symbol.linkage == Linkage::External && symbol.comdat.empty())
      (names += symbol.name) += '\0';
  StringRef identity = names.empty() ? program.bytes() : StringRef(names);
  return ".kerf." + utohexstr(xxh3_64bits(identity), /*LowerCase=*/true);
}

void promote(Layout &layout, const Program &program, const Target &target, const PartTies &ties,
             const LinkOptions &options) {
  const Index &index = program.index();
  std::vector<bool> crosses(index.symbols.size());
  for (const PieceLayout &part : layout.pieces)
    for (Member member : part.members)
      if (!member.isDefined())
        crosses[member.symbol] = true;

  std::string mark = options.likeLlvm ? "" : moduleMark(program);
  StringRef unnamed = options.likeLlvm ? "__llvmsplit_unnamed" : "unnamed";
  StringSet<> taken;
  unsigned collisions = 0;
  layout.givenNames = nameUnnamedSymbols(index);

  // Functions get the plainer names, as in LLVM.
  SmallVector<SymbolId> order = to_vector(index.ids());
  std::ranges::stable_partition(order, [&](SymbolId id) { return index[id].isFunction(); });
  for (SymbolId id : order) {
    const Symbol &symbol = index[id];
    if (!ties.hasHome(id))
      continue;
    if (crosses[id] && symbol.isLinkOnce())
      layout.weakened.insert(id);

    bool needed = symbol.isLocal() && crosses[id];
    bool wanted = options.likeLlvm && isExternalizedByLlvm(index, id, options);
    if (!needed && (!wanted || symbol.namedInAssembly))
      continue;

    StringRef original = symbol.name.empty() ? unnamed : StringRef(symbol.name);
    std::string name =
        symbol.namedInAssembly ? original.str() : target.externalName(original + mark);
    auto isTaken = [&] {
      SymbolId owner = index.find(name);
      return (owner != noSymbol && owner != id) || !taken.insert(name).second;
    };
    while (isTaken())
      name = target.externalName(original + mark + "." + utostr(++collisions));
    layout.promoted[id] = std::move(name);
  }
}

} // namespace kerf
