#include "link/Visibility.h"

#include "link/DeviceLink.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace kerf {

void narrowVisibilities(StringRef bitcode, Visibilities &visibilities) {
  LLVMContext context;
  // Reading cannot fail here, because lld has just read the same bitcode.
  std::unique_ptr<Module> module =
      cantFail(getLazyBitcodeModule({bitcode, ""}, context, /*ShouldLazyLoadMetadata=*/true));
  for (const GlobalValue &global : module->global_values())
    if (!global.hasDefaultVisibility())
      if (auto &known = visibilities[global.getName()]; known != Visibility::Hidden)
        known = static_cast<Visibility>(global.getVisibility());
}

Error checkVisibilities(MemoryBufferRef object, const Visibilities &visibilities) {
  auto file = object::ELF64LEObjectFile::create(object);
  if (!file)
    return make_error<NotServed>(toString(file.takeError()));
  for (object::ELFSymbolRef symbol : file->symbols()) {
    StringRef name = expectedToOptional(symbol.getName()).value_or("");
    Visibility wanted = visibilities.lookup(name);
    unsigned own = symbol.getOther() & 3;
    bool isNarrowed = own == ELF::STV_DEFAULT
                          ? wanted != Visibility::Default
                          : own == ELF::STV_PROTECTED && wanted == Visibility::Hidden;
    bool isDefined =
        !(expectedToOptional(symbol.getFlags()).value_or(0) & object::SymbolRef::SF_Undefined);
    if (isNarrowed && isDefined && symbol.getBinding() != ELF::STB_LOCAL)
      return make_error<NotServed>("bitcode narrows the visibility of '" + name + "' in " +
                                   object.getBufferIdentifier());
  }
  return Error::success();
}

} // namespace kerf
