#include "link/RealLld.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

std::vector<std::string> asElfLinker(const std::string &lld) {
  if (sys::path::filename(lld).starts_with("ld.lld"))
    return {lld};
  return {lld, "-flavor", "gnu"};
}

Error appendArguments(std::vector<std::string> &words, ArrayRef<std::string> arguments,
                      const Scratch &scratch) {
  constexpr size_t longestCommandLine = 1 << 16;
  std::string listed;
  for (const std::string &argument : arguments) {
    for (char character : argument)
      (listed += '\\') += character;
    listed += '\n';
  }
  if (listed.size() <= longestCommandLine) {
    append_range(words, arguments);
    return Error::success();
  }
  Expected<std::string> path = scratch.write("arguments", listed);
  if (!path)
    return path.takeError();
  words.push_back("@" + *path);
  return Error::success();
}

} // namespace kerf
