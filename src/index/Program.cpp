#include "index/Program.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

StringRef Renaming::programName(StringRef name) const {
  auto found = programNames.find(name);
  return found == programNames.end() ? name : found->second;
}

std::string Renaming::withProgramNames(StringRef message) const {
  SmallVector<StringRef> stretches(split(message, '\''));
  for (size_t quoted = 1; quoted < stretches.size(); quoted += 2)
    stretches[quoted] = programName(stretches[quoted]);
  return join(stretches, "'");
}

} // namespace kerf
