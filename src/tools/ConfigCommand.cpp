// `kerf config` prints each setting's value, and where that comes from.

#include "settings/SettingsFile.h"
#include "tools/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {

Error runConfig(Tool &tool) {
  tool.parseFlags("Prints each setting's value, and where that comes from.\n");
  if (Error error = tool.settings.check())
    return error;
  for (const auto &[key, value, source] : showSettings())
    outs() << formatv("{0,-44} # {1}\n", key + " = " + value, source.empty() ? "default" : source);
  outs() << "\n# Variables outrank these files, and an earlier file a later one.\n";
  for (const std::string &path : settingsFiles())
    outs() << "# " << path << (sys::fs::exists(path) ? "\n" : " (none)\n");
  return Error::success();
}

} // namespace kerf
