// `kerf cmake` prints the file that has kerf serve a CMake project.

#include "process/RealTool.h"
#include "tools/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

Error runCmake(Tool &tool) {
  tool.parseFlags(
      "Prints the file for -DCMAKE_PROJECT_INCLUDE, with which kerf serves the compiles "
      "and links of a CMake project.\n");
  SmallString<128> file(sys::path::parent_path(sys::path::parent_path(ownPath())));
  sys::path::append(file, "lib/cmake/kerf/ProjectInclude.cmake");
  if (!sys::fs::exists(file))
    return fileError(file, "the file is not there; was kerf copied without it?");
  outs() << file << '\n';
  return Error::success();
}

} // namespace kerf
