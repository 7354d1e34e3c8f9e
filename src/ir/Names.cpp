#include "ir/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/GlobalValue.h"

using namespace llvm;

namespace kerf {

StringRef withoutNumber(StringRef name) {
  while (true) {
    auto [stem, suffix] = name.rsplit('.');
    if (stem.empty() || suffix.empty() || !all_of(suffix, isDigit))
      return name;
    name = stem;
  }
}

void renumber(ArrayRef<GlobalValue *> globals, function_ref<StringRef(StringRef)> stemOf) {
  SmallVector<std::string> stems;
  for (GlobalValue *global : globals) {
    stems.push_back(stemOf(global->getName()).str());
    global->setName("");
  }
  for (auto [global, stem] : zip_equal(globals, stems))
    global->setName(stem);
}

} // namespace kerf
