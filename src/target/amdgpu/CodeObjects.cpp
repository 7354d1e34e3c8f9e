// LLVM writes AMDGPU's objects itself. kerf merges them into one, which lld links.

#include "target/amdgpu/CodeObjects.h"

#include "target/amdgpu/MergeObjects.h"

#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace kerf {
namespace {

// The objects come from LLVM or from a cache entry with a good hash, so they are well formed.
object::ELF64LEObjectFile openObject(StringRef bytes) {
  return cantFail(object::ELF64LEObjectFile::create({bytes, ""}));
}

bool isUndefined(object::ELFSymbolRef symbol) {
  return cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined;
}

class AMDGPUBackEnd final : public BackEnd {
public:
  bool accepts(const Triple &triple) const override { return triple.isAMDGCN(); }

  bool hasFunctions(StringRef object) const override {
    object::ELF64LEObjectFile file = openObject(object);
    return any_of(file.symbols(), [](object::ELFSymbolRef symbol) {
      return symbol.getELFType() == ELF::STT_FUNC && !isUndefined(symbol);
    });
  }

  std::vector<std::string> undefinedSymbols(StringRef object) const override {
    std::vector<std::string> names;
    object::ELF64LEObjectFile file = openObject(object);
    for (object::ELFSymbolRef symbol : file.symbols())
      if (isUndefined(symbol))
        names.emplace_back(cantFail(symbol.getName()));
    return names;
  }

  // `AMDGPUAsmPrinter::initializeTargetID` takes an object's modes from its own functions.
  StringRef findConflict(ArrayRef<PieceObject> objects) const override {
    SmallVector<unsigned> flags;
    for (const PieceObject &object : objects)
      if (object.hasFunctions)
        flags.push_back(openObject(object.bytes).getPlatformFlags());
    return all_equal(flags) ? "" : "its functions disagree on xnack or sramecc";
  }

  Expected<std::string> join(ArrayRef<PieceObject> objects,
                             const JoinOptions &options) const override {
    return mergeObjects(objects, options);
  }

  std::vector<std::string> linkArguments(const CodegenOptions &, StringRef) const override {
    return {"-flavor", "gnu", "-shared", "--no-undefined", "-o", "linked", "module.o"};
  }
};

} // namespace

std::unique_ptr<BackEnd> createAMDGPUBackEnd() { return std::make_unique<AMDGPUBackEnd>(); }

} // namespace kerf
