#include "link/LinkToolchain.h"

#include "process/RealTool.h"
#include "support/Path.h"
#include "toolchain/Probe.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

/// Every toolchain keeps its clang beside its lld, though a link to that lld may stand elsewhere.
static Expected<std::string> findClang(StringRef lld, const NamedTool &named) {
  if (named.program.empty())
    for (const std::string &path : {realPath(lld), lld.str()})
      if (std::string beside = pathIn(sys::path::parent_path(path), "clang");
          sys::fs::can_execute(beside))
        return beside;
  return locateRealTool({"clang", "clang++"}, named);
}

Expected<Toolchain> findLinkToolchain(Toolchain toolchain, const Settings &settings, Cache &cache) {
  if (toolchain.clang.empty())
    if (Error error =
            findClang(toolchain.lld.front(), settings.tool("KERF_CLANG")).moveInto(toolchain.clang))
      return error;
  // The programs run in other folders, and perhaps on other machines.
  for (std::string *path : {&toolchain.clang, &toolchain.lld.front()})
    *path = absolutePath(*path);
  if (Error error = identifyToolchain(toolchain, cache))
    return error;
  return toolchain;
}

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
