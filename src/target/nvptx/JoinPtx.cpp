// ptxas inlines, allocates registers across calls and lays out memory only within one module, and
// with `-c` it makes other code even of a single kernel. So the pieces are joined as text, into
// what LLVM would have printed for the whole module:
//
//   the header; prototypes of what is used before it is defined; variables; functions; source files
//
// Symbols keep the order of the whole module, since ptxas gives them their addresses by it.

#include "target/nvptx/JoinPtx.h"

#include "target/nvptx/PtxCopies.h"
#include "text/Edits.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

using Kind = PtxEntity::Kind;

/// Of all that the pieces say of a symbol, this is what the joined module has.
struct Chosen {
  const PtxPiece *piece;
  const PtxEntity *entity;
  /// Each piece may rely on the alignment of its own copy of a variable, so this is the largest.
  uint64_t alignment = 0;
  size_t place = SIZE_MAX;
};

int precedenceOf(const PtxEntity &entity) {
  if (!entity.isDefinition)
    return 0;
  return entity.linkage == ".weak" || entity.linkage == ".common" ? 1 : 2;
}

class Joiner {
public:
  Joiner(ArrayRef<StringRef> texts, const PtxJoinOptions &options) : options(options) {
    for (StringRef text : texts)
      pieces.push_back({readPtx(text)});
  }

  Expected<std::string> join();

private:
  Error readFrame(PtxPiece &piece);
  void choose(const PtxPiece &piece);
  void dropOrphans();
  std::string edit(Chosen symbol, StringRef text) const;
  StringSet<> findUsedEarly() const;
  void writeVariable(StringRef name);

  const PtxJoinOptions &options;
  std::vector<PtxPiece> pieces;
  MapVector<StringRef, Chosen> symbols;
  /// These definitions have lost to another copy.
  std::vector<Chosen> dropped;
  std::vector<StringRef> order;
  /// This maps what follows the number in a `.file` to its new number.
  MapVector<StringRef, size_t> files;
  MapVector<StringRef, StringRef> sections;
  StringSet<> written;
  std::string joined;
};

/// Takes all but the symbols. Line directives may need a table of strings, which is then the same
/// in each piece.
Error Joiner::readFrame(PtxPiece &piece) {
  for (const PtxEntity &entity : piece.entities) {
    if (entity.kind == Kind::Header && &piece == &pieces.front()) {
      (joined += entity.text) += '\n';
    } else if (entity.kind == Kind::File) {
      StringRef number = entity.fileNumbers.front();
      StringRef file = entity.text.substr(number.end() - entity.text.begin());
      piece.newFileNumbers[number] = utostr(files.insert({file, files.size() + 1}).first->second);
    } else if (entity.kind == Kind::Section) {
      std::vector<StringRef> tokens = tokenizePtx(entity.text);
      StringRef name = tokens.size() > 1 ? tokens[1] : "";
      bool isEmpty = entity.text.split('{').second.ltrim().starts_with("}");
      if (tokenizePtx(sections.insert({name, entity.text}).first->second) != tokens ||
          (!isEmpty && name != ".debug_str"))
        return makeError("the PTX has DWARF, which cannot be joined");
    }
  }
  return Error::success();
}

void Joiner::choose(const PtxPiece &piece) {
  for (const PtxEntity &entity : piece.entities) {
    if ((entity.kind != Kind::Variable && entity.kind != Kind::Function) ||
        entity.text.contains(ptxStandInMark))
      continue;
    Chosen own{&piece, &entity};
    auto [found, isNew] = symbols.insert({piece.nameOf(entity.name), own});
    Chosen &known = found->second;
    if (precedenceOf(entity) > precedenceOf(*known.entity)) {
      std::swap(known.piece, own.piece);
      std::swap(known.entity, own.entity);
    }
    if (!isNew && own.entity->isDefinition)
      dropped.push_back(own);
    if (uint64_t alignment = 0; to_integer(entity.alignment, alignment, 10))
      known.alignment = std::max(known.alignment, alignment);
    // Of several constants with one value, LLVM keeps the last.
    if (auto place = options.places.find(entity.name); place != options.places.end())
      known.place = known.place == SIZE_MAX ? place->second : std::max(known.place, place->second);
  }
}

/// Leaves out the local symbols that only the dropped copies have needed.
void Joiner::dropOrphans() {
  StringSet<> orphans;
  auto follow = [&](std::vector<Chosen> users, function_ref<bool(StringRef)> visit) {
    while (!users.empty()) {
      Chosen user = users.back();
      users.pop_back();
      for (StringRef word : user.entity->words)
        if (StringRef name = user.piece->nameOf(word);
            word != user.entity->name && symbols.contains(name) && visit(name))
          users.push_back(symbols.lookup(name));
    }
  };
  follow(dropped, [&](StringRef name) {
    return symbols.lookup(name).entity->linkage.empty() && orphans.insert(name).second;
  });
  std::vector<Chosen> kept;
  for (const auto &[name, symbol] : symbols)
    if (!orphans.contains(name))
      kept.push_back(symbol);
  follow(std::move(kept), [&](StringRef name) { return orphans.erase(name); });
  symbols.remove_if([&](const auto &symbol) { return orphans.contains(symbol.first); });
}

/// `text` is the symbol's entity, or the start of it.
std::string Joiner::edit(Chosen symbol, StringRef text) const {
  const PtxPiece *piece = symbol.piece;
  const PtxEntity *entity = symbol.entity;
  std::vector<Edit> edits;
  if (!entity->linkage.empty() &&
      (options.localNames.contains(entity->name) || piece->newNames.contains(entity->name)))
    edits.push_back({entity->linkage, ""});
  if (!entity->alignment.empty() && entity->kind == Kind::Variable)
    edits.push_back({entity->alignment, utostr(symbol.alignment)});
  for (StringRef word : entity->words)
    if (word.end() <= text.end() && piece->newNames.contains(word))
      edits.push_back({word, piece->nameOf(word).str()});
  for (StringRef number : entity->fileNumbers)
    if (number.end() <= text.end() && piece->newFileNumbers.contains(number))
      edits.push_back({number, piece->newFileNumbers.at(number)});
  return applyEdits(text, std::move(edits));
}

/// Returns the names that a variable refers to, or a function that comes before their definition.
StringSet<> Joiner::findUsedEarly() const {
  StringSet<> early, defined;
  for (StringRef name : order) {
    auto [piece, entity, alignment, place] = symbols.lookup(name);
    if (!entity->isDefinition)
      continue;
    defined.insert(name);
    for (StringRef word : entity->words)
      if (entity->kind == Kind::Variable || !defined.contains(piece->nameOf(word)))
        early.insert(piece->nameOf(word));
  }
  return early;
}

/// PTX cannot declare a local variable ahead, so a variable follows those that it points to.
void Joiner::writeVariable(StringRef name) {
  Chosen symbol = symbols.lookup(name);
  if (!symbol.entity || symbol.entity->kind != Kind::Variable || !written.insert(name).second)
    return;
  for (StringRef word : symbol.entity->words)
    writeVariable(symbol.piece->nameOf(word));
  joined += edit(symbol, symbol.entity->text) + "\n";
}

Expected<std::string> Joiner::join() {
  for (PtxPiece &piece : pieces)
    if (Error error = readFrame(piece))
      return error;
  nameCopies(pieces, options);
  for (const PtxPiece &piece : pieces)
    choose(piece);
  dropOrphans();
  append_range(order, make_first_range(symbols));
  std::ranges::stable_sort(order, {}, [&](StringRef name) { return symbols.lookup(name).place; });

  StringSet<> early = findUsedEarly();
  for (StringRef name : order)
    if (Chosen symbol = symbols[name];
        symbol.entity->kind == Kind::Function && early.contains(name))
      joined += edit(symbol, symbol.entity->prototype) +
                (symbol.entity->neverReturns ? " .noreturn;\n" : ";\n");
  for (StringRef name : order)
    writeVariable(name);
  for (StringRef name : order)
    if (Chosen symbol = symbols[name];
        symbol.entity->kind == Kind::Function && symbol.entity->isDefinition)
      joined += edit(symbol, symbol.entity->text) + "\n";
  for (StringRef section : make_second_range(sections))
    (joined += section) += '\n';
  for (auto [file, number] : files)
    joined += (".file " + Twine(number) + file + "\n").str();
  return std::move(joined);
}

} // namespace

Expected<std::string> joinPtx(ArrayRef<StringRef> pieces, const PtxJoinOptions &options) {
  return Joiner(pieces, options).join();
}

} // namespace kerf
