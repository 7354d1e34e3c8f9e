// Each piece has optimized its own copies of what its kernels share. The whole module would have
// had one of each, and ptxas lays out constants and relocatable functions by what it is given.
//
//   a weak symbol, an exported variable     Any copy serves, since nothing was learnt from it.
//   a constant                              Copies with one value are one.
//   another local variable                  It is state, or shared memory that only its piece uses.
//   a local or an exported function         Its callers may rely on what became of it in their
//                                           piece. So copies are one only if they are the same.

#include "target/nvptx/PtxCopies.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <map>

using namespace llvm;

namespace kerf {
namespace {

using Kind = PtxEntity::Kind;

/// The optimizer makes such a constant, whose address nothing compares, of a `switch`.
constexpr StringLiteral switchTablePrefix = "switch_$_table_$_";

/// The back end numbers these names through the whole module.
bool isNumberedLabel(StringRef token) {
  return any_of(std::array<StringRef, 3>{"$L__", "__local_depot", "prototype_"},
                [&](StringRef start) { return token.starts_with(start); });
}

class CopyNamer {
public:
  CopyNamer(MutableArrayRef<PtxPiece> pieces, const PtxJoinOptions &options);

  void nameVariables();
  void nameFunctions();

private:
  struct Copy {
    size_t piece;
    const PtxEntity *entity;
  };
  using Assumed = DenseSet<std::pair<const PtxEntity *, const PtxEntity *>>;

  bool isOwnToPiece(const PtxEntity &entity) const {
    return entity.linkage.empty() && !options.localNames.contains(entity.name);
  }
  StringRef nameOf(Copy copy) const { return pieces[copy.piece].nameOf(copy.entity->name); }
  void giveOwnName(Copy copy);
  std::string describeConstant(Copy variable) const;
  const std::string &describeFunction(Copy function);
  bool areSame(Copy first, Copy second, Assumed &assumed);

  MutableArrayRef<PtxPiece> pieces;
  const PtxJoinOptions &options;
  /// Each piece has the functions of which its callers may have learnt something.
  std::vector<StringMap<const PtxEntity *>> functions;
  StringSet<> taken;
  std::map<const PtxEntity *, std::string> descriptions;
};

CopyNamer::CopyNamer(MutableArrayRef<PtxPiece> pieces, const PtxJoinOptions &options)
    : pieces(pieces), options(options), functions(pieces.size()) {
  for (auto [piece, own] : zip_equal(pieces, functions)) {
    for (const PtxEntity &entity : piece.entities) {
      if (!isOwnToPiece(entity))
        taken.insert(entity.name);
      if (entity.kind == Kind::Function && entity.isDefinition && entity.linkage != ".weak" &&
          !options.localNames.contains(entity.name))
        own[entity.name] = &entity;
    }
  }
}

void CopyNamer::giveOwnName(Copy copy) {
  std::string name = copy.entity->name.str();
  while (!taken.insert(name).second)
    name += "_$_" + utostr(copy.piece);
  if (name != copy.entity->name)
    pieces[copy.piece].newNames[copy.entity->name] = name;
}

/// Returns what two copies of a constant have in common, or nothing for any other variable.
std::string CopyNamer::describeConstant(Copy variable) const {
  const PtxEntity &entity = *variable.entity;
  bool isLiteral =
      entity.name.starts_with(ptxLiteralPrefix) || entity.name.starts_with(switchTablePrefix);
  if (!isLiteral && !(options.constants && options.constants->contains(entity.name)))
    return "";
  std::string description = isLiteral ? "" : entity.name.str();
  for (StringRef token : tokenizePtx(entity.text)) {
    if (functions[variable.piece].contains(token))
      return "";
    if (token != entity.name && token.begin() != entity.alignment.begin())
      (description += ' ') += pieces[variable.piece].nameOf(token);
  }
  return description;
}

/// A variable follows those that it points to, so these have their names by then.
void CopyNamer::nameVariables() {
  StringMap<Copy> constants;
  for (auto [number, piece] : enumerate(pieces)) {
    for (const PtxEntity &entity : piece.entities) {
      if (entity.kind != Kind::Variable || !entity.isDefinition || !isOwnToPiece(entity))
        continue;
      Copy copy{number, &entity};
      std::string description = describeConstant(copy);
      auto [first, isNew] = constants.try_emplace(description, copy);
      if (isNew || description.empty())
        giveOwnName(copy);
      else
        piece.newNames[entity.name] = nameOf(first->second).str();
    }
  }
}

/// Returns the function's text, without what depends on its place in its piece.
const std::string &CopyNamer::describeFunction(Copy function) {
  auto [known, isNew] = descriptions.try_emplace(function.entity);
  if (!isNew)
    return known->second;
  const PtxPiece &piece = pieces[function.piece];
  ArrayRef<StringRef> fileNumbers = function.entity->fileNumbers;
  StringMap<size_t> labels;
  std::string &description = known->second;
  for (StringRef token : tokenizePtx(function.entity->text)) {
    description += ' ';
    if (!fileNumbers.empty() && token.begin() == fileNumbers.front().begin())
      description += piece.newFileNumbers.lookup(fileNumbers.consume_front());
    else if (isNumberedLabel(token))
      description += "#" + utostr(labels.try_emplace(token, labels.size()).first->second);
    else
      description += functions[function.piece].contains(token) ? token : piece.nameOf(token);
  }
  return description;
}

/// A pair that is met again is taken to be the same, which settles cycles of calls.
bool CopyNamer::areSame(Copy first, Copy second, Assumed &assumed) {
  if (!assumed.insert({first.entity, second.entity}).second)
    return true;
  return describeFunction(first) == describeFunction(second) &&
         all_of(first.entity->words, [&](StringRef word) {
           const PtxEntity *one = functions[first.piece].lookup(word);
           const PtxEntity *other = functions[second.piece].lookup(word);
           return one && other ? areSame({first.piece, one}, {second.piece, other}, assumed)
                               : one == other;
         });
}

void CopyNamer::nameFunctions() {
  StringMap<SmallVector<Copy, 1>> distinct;
  for (auto [number, piece] : enumerate(pieces)) {
    for (const PtxEntity &entity : piece.entities) {
      if (functions[number].lookup(entity.name) != &entity)
        continue;
      Copy copy{number, &entity};
      SmallVector<Copy, 1> &earlier = distinct[entity.name];
      const Copy *same = find_if(earlier, [&](Copy other) {
        Assumed assumed;
        return areSame(other, copy, assumed);
      });
      if (same != earlier.end()) {
        if (nameOf(*same) != entity.name)
          piece.newNames[entity.name] = nameOf(*same).str();
        continue;
      }
      if (isOwnToPiece(entity) || !earlier.empty())
        giveOwnName(copy);
      earlier.push_back(copy);
    }
  }
}

} // namespace

void nameCopies(MutableArrayRef<PtxPiece> pieces, const PtxJoinOptions &options) {
  CopyNamer namer(pieces, options);
  namer.nameVariables();
  namer.nameFunctions();
}

} // namespace kerf
