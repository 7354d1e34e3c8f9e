#include "compile/Options.h"

using namespace llvm;

namespace kerf {

bool reportsOnCompilation(StringRef option) {
  static constexpr StringLiteral starts[] = {"print",  "debug-",     "dump",         "view-",
                                             "stats",  "time-",      "pass-remarks", "stop-",
                                             "start-", "opt-bisect", "help",         "version"};
  StringRef name = option.ltrim('-').split('=').first;
  return any_of(starts, [&](StringRef start) { return name.starts_with(start); }) ||
         name.contains("-print") || name.contains("-dump");
}

} // namespace kerf
