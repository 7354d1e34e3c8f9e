#include "index/Layout.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace kerf {

StringRef Layout::nameOf(const Index &index, SymbolId symbol) const {
  for (const auto *names : {&promoted, &givenNames})
    if (auto found = names->find(symbol); found != names->end())
      return found->second;
  return index[symbol].name;
}

void Layout::promoteUntilMerged(const Index &index, SymbolId symbol, std::string name) {
  StringRef prefix =
      index[symbol].linkage == Linkage::Private ? StringRef(index.privatePrefix) : "";
  StringRef original = index[symbol].unescapedName();
  localNames[StringRef(name).ltrim('\1')] =
      (prefix + (original.empty() ? "__unnamed" : original)).str();
  promoted[symbol] = std::move(name);
}

} // namespace kerf
