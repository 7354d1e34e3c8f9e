// LLVM writes only PTX. kerf joins the pieces' PTX, and one run of ptxas makes a cubin of it.

#include "target/nvptx/Cubins.h"

#include "target/nvptx/JoinPtx.h"
#include "target/nvptx/Ptx.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {
namespace {

std::vector<std::string> debugFlags(StringRef ptx) {
  // ptxas takes full debug info only for code that it does not optimize.
  if (ptx.split("\n.target").second.split('\n').first.contains("debug"))
    return {"-g", "-O0", "--dont-merge-basicblocks", "--return-at-end"};
  if (ptx.contains("\t.loc\t"))
    return {"-lineinfo"};
  return {};
}

StringRef findObstacleToJoining(const Module &module) {
  // DWARF has the numbers of the source files among its bytes.
  for (const DICompileUnit *unit : module.debug_compile_units())
    if (!unit->isDebugDirectivesOnly())
      return "PTX with DWARF cannot be joined";
  if (!module.getModuleInlineAsm().empty())
    return "it has assembly outside its functions";
  if (!module.alias_empty())
    return "a PTX alias must be beside its target and its callers";
  if (module.getNamedValue("llvm.global_ctors") || module.getNamedValue("llvm.global_dtors"))
    return "the back end names its constructors after the whole module";
  return "";
}

class NVPTXBackEnd final : public BackEnd {
public:
  bool accepts(const Triple &triple) const override { return triple.isNVPTX(); }

  // LLVM takes the PTX version from its options, and not from the functions that ask for one.
  void completeOptions(const Index &index, CodegenOptions &options) const override {
    unsigned newest = 0;
    for (SymbolId id : index.ids())
      if (index[id].hasBody())
        for (StringRef feature : split(index.attribute(id, "target-features").value_or(""), ','))
          if (unsigned version = 0; feature.consume_front("+ptx") && to_integer(feature, version))
            newest = std::max(newest, version);
    if (newest && !StringRef(options.features).contains("+ptx"))
      options.features += (options.features.empty() ? "+ptx" : ",+ptx") + utostr(newest);
  }

  StringRef prepare(Module &module) override {
    if (StringRef obstacle = findObstacleToJoining(module); !obstacle.empty())
      return obstacle;
    // The back end renames a local symbol, but not one that a cut has made external.
    size_t unnamed = 0;
    for (GlobalValue &global : module.global_values()) {
      StringRef name = global.getName();
      if (global.hasLocalLinkage() && !name.starts_with("llvm.") && !name.starts_with("nvvm."))
        global.setName(name.empty() ? "__unnamed_" + utostr(++unnamed) : validPtxName(name));
      places.try_emplace(global.getName(), places.size());
    }
    return "";
  }

  Expected<std::string> join(ArrayRef<PieceObject> objects,
                             const JoinOptions &options) const override {
    return joinPtx(to_vector(map_range(objects, std::mem_fn(&PieceObject::bytes))),
                   {options.localNames, places});
  }

  std::vector<std::string> linkArguments(const CodegenOptions &options,
                                         StringRef ptx) const override {
    std::vector<std::string> words = debugFlags(ptx);
    if (options.level == 0 && !is_contained(words, "-O0"))
      words.emplace_back("-O0");
    words.insert(words.end(), {"-arch=" + options.cpu, "-o", "linked", "module.ptx"});
    return words;
  }

  StringRef findCulprit(StringRef ptx, StringRef error) const override {
    size_t line = 0;
    if (error.split("module.ptx, line ").second.consumeInteger(10, line))
      return "";
    StringRef rest = ptx;
    for (; line > 1 && rest.contains('\n'); --line)
      rest = rest.substr(rest.find('\n') + 1);
    for (const PtxEntity &entity : readPtx(ptx))
      if (rest.begin() < entity.text.end())
        return entity.kind == PtxEntity::Kind::Function ? entity.name : "";
    return "";
  }

private:
  StringMap<size_t> places;
};

} // namespace

std::unique_ptr<BackEnd> createNVPTXBackEnd() { return std::make_unique<NVPTXBackEnd>(); }

} // namespace kerf
