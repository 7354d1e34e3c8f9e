#include "target/nvptx/SourcePtx.h"

#include "target/nvptx/JoinPtx.h"
#include "target/nvptx/Ptx.h"
#include "text/Edits.h"
#include "text/TextModule.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {
namespace {

/// libdevice only reads its tables, but does not call them constants. The optimizer's first passes
/// would find that out.
bool isTableOfLibdevice(const TextGlobal &global) {
  return global.kind == SymbolKind::Variable && global.linkage == Linkage::Internal &&
         !global.isConstant && global.name.starts_with("__cudart_");
}

bool isLiteral(const TextModule &module, const TextGlobal &global) {
  return global.isConstant && global.linkage == Linkage::Private &&
         global.unnamedAddress == "unnamed_addr" && !global.name.empty() &&
         global.section.empty() && !module.firstIn(global.value, Reference::Kind::Address);
}

class SourcePtxBackEnd final : public BackEnd {
public:
  bool accepts(const Triple &triple) const override { return triple.isNVPTX(); }

  /// The join is given no index, so this keeps what it needs of it.
  void completeOptions(const Index &index, CodegenOptions &) const override {
    canBeJoined = findObstacleToJoiningPtx(index, "").empty();
    for (const Symbol &symbol : index.symbols) {
      std::string name = validPtxName(symbol.unescapedName());
      places.try_emplace(name, places.size());
      if (symbol.isLocal() && symbol.hasFinalValue())
        constants.insert(name);
    }
  }

  Expected<std::string> join(ArrayRef<PieceObject> objects,
                             const JoinOptions &options) const override {
    // One piece is joined too, since clang's link may have changed the order of its symbols.
    if (objects.size() == 1 && (!canBeJoined || objects.front().bytes.contains(".debug_info")))
      return objects.front().bytes.str();
    return joinPtx(to_vector(map_range(objects, std::mem_fn(&PieceObject::bytes))),
                   {options.localNames, places, &constants});
  }

private:
  mutable bool canBeJoined = false;
  mutable StringMap<size_t> places;
  mutable StringSet<> constants;
};

} // namespace

StringRef findObstacleToJoiningPtx(const Index &index, StringRef module) {
  // DWARF has the numbers of the source files among its bytes.
  if (module.contains("emissionKind: FullDebug") || module.contains("emissionKind: LineTablesOnly"))
    return "PTX with DWARF cannot be joined";
  if (!index.assembly.empty())
    return "it has assembly outside its functions";
  if (any_of(index.symbols, std::mem_fn(&Symbol::isAlias)))
    return "a PTX alias must be beside its target and its callers";
  if (std::ranges::count(index.listEntries, ListKind::Constructors, &ListEntry::kind))
    return "the back end names its constructors after the whole module";
  return "";
}

/// The front end numbers its literals, so one more `printf` would rename all the later ones. Each
/// is named after its value instead.
Expected<Masks> loosenConstants(std::string &module) {
  Expected<TextModule> parsed = TextModule::parse(module);
  if (!parsed)
    return parsed.takeError();
  Masks names;
  std::vector<Edit> edits;
  DenseMap<uint32_t, std::string> spellings;
  for (auto [number, global] : enumerate(parsed->globals)) {
    if (size_t at = global.text.find(" global "); isTableOfLibdevice(global))
      edits.push_back({global.text.substr(at + 1, strlen("global")), "constant"});
    if (!isLiteral(*parsed, global))
      continue;
    std::string name;
    for (uint64_t hash = xxh3_64bits(global.value); name.empty(); ++hash) {
      name = ptxLiteralPrefix.str() + utohexstr(hash, /*LowerCase=*/true, /*Width=*/16);
      if (!names.add(name, validPtxName(global.name)))
        name.clear();
    }
    spellings[number] = "@" + name;
    edits.push_back({global.spelling, "@" + name});
  }
  for (const Reference &reference : parsed->references) {
    StringRef use = StringRef(module).substr(reference.offset, reference.length);
    if (reference.isGlobal() && spellings.contains(reference.target) &&
        use.begin() != parsed->globals[reference.target].spelling.begin())
      edits.push_back({use, spellings[reference.target]});
  }
  module = applyEdits(module, std::move(edits));
  return names;
}

std::unique_ptr<BackEnd> createSourcePtxBackEnd() { return std::make_unique<SourcePtxBackEnd>(); }

} // namespace kerf
