#include "tools/Check.h"

#include "rewrite/PlainCheck.h"
#include "support/Environment.h"
#include "tools/Run.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {

Error exitIfCheckFailed(Tool &tool, Error error) {
  return handleErrors(std::move(error), [&](const CheckFailed &failed) {
    for (const std::string &path : failed.outputs)
      if (path != "-" && sys::fs::is_regular_file(path))
        std::ignore = sys::fs::remove(path);
    print(failed.printed.out, failed.printed.err);
    tool.exit(1);
  });
}

void noteUnchecked(const Settings &settings, StringRef subject, const Twine &reason) {
  if (settings.checks)
    errs() << checkLine(subject,
                        "nothing to compare: " + StringRef(reason.str()).split('\n').first);
}

void checkUnchanged(const Settings &settings, const Glance &glance, StringRef reason) {
  if (!settings.checks)
    return;
  // A check that was begun has turned off those of the drop-ins.
  setVariable("KERF_CHECK", "1");
  // ccache would answer without a check, or keep the check's words for a later build.
  if (glance.ccachePrefix)
    setVariable("CCACHE_DISABLE", "1");
  else if (glance.mayLink)
    errs() << checkLine(glance.subject, "only its device links are compared, if it has any");
  else
    noteUnchecked(settings, glance.subject, "it runs unchanged, as " + reason);
}

} // namespace kerf
