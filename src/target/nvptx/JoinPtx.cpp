// ptxas inlines, allocates registers across calls and lays out memory only within one module, and
// with `-c` it makes other code even of a single kernel. So the pieces are joined as text, into
// what LLVM would have printed for the whole module:
//
//   the header; prototypes of what is used before it is defined; variables; functions; source files
//
// Symbols keep the order of the whole module, since ptxas gives them their addresses by it.

#include "target/nvptx/JoinPtx.h"

#include "target/nvptx/Ptx.h"
#include "text/Edits.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace kerf {
namespace {

using Kind = PtxEntity::Kind;

struct Piece {
  std::vector<PtxEntity> entities;
  /// These local symbols get other names, since another piece has theirs.
  StringMap<std::string> newNames;
  StringMap<std::string> newFileNumbers;

  StringRef nameOf(StringRef word) const {
    auto found = newNames.find(word);
    return found == newNames.end() ? word : found->second;
  }
};

/// Of all that the pieces say of a symbol, this is what the joined module has.
struct Chosen {
  const Piece *piece;
  const PtxEntity *entity;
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
  bool isOwnToPiece(const PtxEntity &entity) const {
    return entity.linkage.empty() && !options.localNames.contains(entity.name);
  }
  void renameLocals();
  Error choose(Piece &piece);
  std::string edit(Chosen symbol, StringRef text) const;
  StringSet<> findUsedEarly() const;
  void writeVariable(StringRef name);

  const PtxJoinOptions &options;
  std::vector<Piece> pieces;
  MapVector<StringRef, Chosen> symbols;
  std::vector<StringRef> order;
  /// This maps what follows the number in a `.file` to its new number.
  MapVector<StringRef, size_t> files;
  SmallVector<StringRef, 1> sections;
  StringSet<> written;
  std::string joined;
};

void Joiner::renameLocals() {
  StringSet<> taken;
  for (const Piece &piece : pieces)
    for (const PtxEntity &entity : piece.entities)
      if (!isOwnToPiece(entity))
        taken.insert(entity.name);
  for (auto [number, piece] : enumerate(pieces)) {
    for (const PtxEntity &entity : piece.entities) {
      if (entity.kind == Kind::Section || !entity.isDefinition || !isOwnToPiece(entity))
        continue;
      std::string name = entity.name.str();
      while (!taken.insert(name).second)
        name += "_$_" + utostr(number);
      if (name != entity.name)
        piece.newNames[entity.name] = name;
    }
  }
}

Error Joiner::choose(Piece &piece) {
  for (const PtxEntity &entity : piece.entities) {
    if (entity.kind == Kind::Header) {
      if (&piece == &pieces.front())
        (joined += entity.text) += '\n';
    } else if (entity.kind == Kind::File) {
      StringRef number = entity.fileNumbers.front();
      StringRef file = entity.text.substr(number.end() - entity.text.begin());
      piece.newFileNumbers[number] = utostr(files.insert({file, files.size() + 1}).first->second);
    } else if (entity.kind == Kind::Section) {
      if (!entity.text.split('{').second.ltrim().starts_with("}"))
        return makeError("the PTX has DWARF, which cannot be joined");
      if (!is_contained(sections, entity.text))
        sections.push_back(entity.text);
    } else if (!entity.text.contains(ptxStandInMark)) {
      auto [known, isNew] = symbols.insert({piece.nameOf(entity.name), {&piece, &entity}});
      int before = precedenceOf(*known->second.entity);
      if (!isNew && before == 2 && precedenceOf(entity) == 2)
        return makeError("two modules of PTX define '" + entity.name + "'");
      if (precedenceOf(entity) > before)
        known->second = {&piece, &entity};
    }
  }
  return Error::success();
}

/// `text` is the symbol's entity, or the start of it.
std::string Joiner::edit(Chosen symbol, StringRef text) const {
  const auto &[piece, entity] = symbol;
  std::vector<Edit> edits;
  if (!entity->linkage.empty() && options.localNames.contains(entity->name))
    edits.push_back({entity->linkage, ""});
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
    auto [piece, entity] = symbols.lookup(name);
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
  renameLocals();
  for (Piece &piece : pieces)
    if (Error error = choose(piece))
      return error;
  append_range(order, make_first_range(symbols));
  std::ranges::stable_sort(order, {}, [&](StringRef name) {
    auto place = options.places.find(name);
    return place == options.places.end() ? SIZE_MAX : place->second;
  });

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
  for (StringRef section : sections)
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
