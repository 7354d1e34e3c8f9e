// A piece is its own cache key, so it must not change when only the rest of the program does. A
// link orders symbols as its inputs happen to have them, and numbers local names with a counter, as
// in `.str.12`. This undoes both.

#include "text/PieceNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// Returns the piece's symbols: first those that keep their place, then the others as these first
/// refer to them.
SetVector<SymbolId> orderByFirstUse(const TextModule &module, const Index &index,
                                    const PieceLayout &piece) {
  SetVector<SymbolId> reached;
  DenseSet<SymbolId> shown;
  for (bool isFunction : {true, false}) {
    for (Member member : piece.members) {
      bool hasText = member.isDefined() || member.form == Form::KnownValue;
      if (hasText)
        shown.insert(member.symbol);
      if (hasText && !member.movable && index[member.symbol].isFunction() == isFunction)
        reached.insert(member.symbol);
    }
  }
  for (size_t next = 0; next < reached.size();)
    if (SymbolId user = reached[next++]; shown.contains(user))
      for (const Reference &reference : module.referencesIn(module.globals[user].text))
        if (reference.isGlobal() && reference.kind != Reference::Kind::DebugValue)
          reached.insert(reference.target);
  return reached;
}

std::vector<NamedMember> orderMembers(const TextModule &module, const Index &index,
                                      const Layout &layout, const PieceLayout &piece,
                                      bool forKeys) {
  DenseMap<SymbolId, size_t> ranks;
  if (forKeys)
    for (SymbolId id : piece.functionOrder)
      ranks.try_emplace(id, ranks.size());
  if (forKeys && layout.sortsByFirstUse)
    for (SymbolId id : orderByFirstUse(module, index, piece))
      ranks.try_emplace(id, ranks.size());

  std::vector<NamedMember> members;
  for (Member member : piece.members)
    members.push_back({member});
  std::ranges::stable_sort(members, {}, [&](const Member &member) {
    return std::pair(index[member.symbol].kind, ranks.lookup_or(member.symbol, SIZE_MAX));
  });
  return members;
}

/// Assembly can name a symbol without LLVM seeing it, so no symbol of such a piece is renamed.
bool hasAssembly(const Index &index, const PieceLayout &piece) {
  return !piece.assembly.empty() || any_of(piece.members, [&](Member member) {
    return member.isDefined() && !index[member.symbol].assembly.empty();
  });
}

/// Hands out names that no other member has.
class NamePool {
public:
  void reserve(StringRef name) { taken.insert(name); }
  std::string take(const std::string &stem) {
    std::string name = stem;
    while (!taken.insert(name).second)
      name = stem + "." + utostr(++counters[stem]);
    return name;
  }

private:
  StringSet<> taken;
  StringMap<unsigned> counters;
};

} // namespace

std::vector<NamedMember> nameMembers(const TextModule &module, const Index &index,
                                     const Layout &layout, const PieceLayout &piece, bool forKeys,
                                     Renaming &renaming) {
  std::vector<NamedMember> members = orderMembers(module, index, layout, piece, forKeys);
  bool renames = forKeys && !hasAssembly(index, piece);
  auto isRenamed = [&](const NamedMember &member) {
    return renames && member.renamable && !member.name.empty();
  };

  NamePool pool;
  StringSet<> declared;
  for (NamedMember &member : members) {
    bool isCopy = member.form == Form::PrivateCopy;
    member.name = isCopy ? layout.givenNames.lookup_or(member.symbol, index[member.symbol].name)
                         : layout.nameOf(index, member.symbol).str();
    if (!isCopy && !isRenamed(member)) {
      pool.reserve(member.name);
      declared.insert(member.name);
    }
  }

  unsigned unnamed = 0;
  for (NamedMember &member : members) {
    if (member.name.empty()) {
      // The verifier refuses a member of `llvm.compiler.used` that has no name.
      member.name = member.escapes ? pool.take("unnamed") : "";
    } else if (member.form == Form::PrivateCopy) {
      member.name = pool.take(member.name + (declared.contains(member.name) ? ".copy" : ""));
    } else if (isRenamed(member)) {
      std::string name = pool.take(withoutNumber(member.name).str());
      renaming.programNames[name] = std::exchange(member.name, name);
    }
    member.spelling = member.name.empty() ? "@" + utostr(unnamed++) : spellName('@', member.name);
  }
  return members;
}

} // namespace kerf
