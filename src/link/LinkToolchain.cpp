#include "link/LinkToolchain.h"

#include "process/RealTool.h"
#include "support/Path.h"
#include "toolchain/Probe.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {

/// Every toolchain keeps its clang beside its lld, though a link to that lld may stand elsewhere.
static Expected<std::string> findClang(StringRef lld) {
  SmallString<128> real;
  std::ignore = sys::fs::real_path(lld, real);
  if (sys::Process::GetEnv("KERF_CLANG").value_or("").empty())
    for (StringRef path : {real.str(), lld})
      if (std::string beside = pathIn(sys::path::parent_path(path), "clang");
          sys::fs::can_execute(beside))
        return beside;
  return locateRealTool({"clang", "clang++"}, "KERF_CLANG");
}

Expected<Toolchain> findLinkToolchain(Toolchain toolchain, Cache &cache) {
  if (toolchain.clang.empty())
    if (Error error = findClang(toolchain.lld.front()).moveInto(toolchain.clang))
      return error;
  // The programs run in other folders, and perhaps on other machines.
  for (std::string *path : {&toolchain.clang, &toolchain.lld.front()})
    *path = absolutePath(*path);
  if (Error error = identifyToolchain(toolchain, cache))
    return error;
  return toolchain;
}

} // namespace kerf
