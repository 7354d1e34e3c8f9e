// `kerf cache` shows the cache's size, or empties it. `kerf stop` ends its paused front ends.

#include "pause/Registry.h"
#include "settings/Settings.h"
#include "store/Cache.h"
#include "tools/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {

static void stopFrontEnds(const Settings &settings) {
  if (std::optional<Registry> registry = Registry::openIfUsed(settings))
    registry->removeAll();
}

Error runStop(Tool &tool) {
  tool.parseFlags("Ends the paused front ends of this user and this cache.\n");
  if (Error error = tool.settings.check())
    return error;
  stopFrontEnds(tool.settings);
  return Error::success();
}

Error runCache(Tool &tool) {
  cl::opt<std::string> action(cl::Positional, cl::Required, cl::desc("stats|clear"));
  tool.parseFlags("Shows the cache's size, or empties it.\n");
  const Settings &settings = tool.settings;
  if (Error error = settings.check())
    return error;
  if (action != "stats" && action != "clear")
    return makeError("the action is stats or clear, not '" + action + "'");
  Cache cache(settings, {});
  if (!cache.isEnabled())
    return makeError("the cache is off: KERF_NO_CACHE is set, or there is no home folder");
  if (action == "clear") {
    stopFrontEnds(settings);
    return cache.clear();
  }

  auto mebibytes = [](uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); };
  Usage usage = measure(cache.folder());
  outs() << formatv("folder:  {0}\nentries: {1}\nsize:    {2:F1} MiB\nlimit:   {3:F1} MiB\n",
                    settings.cacheFolder, usage.entries, mebibytes(usage.bytes),
                    mebibytes(settings.cacheSize));
  return Error::success();
}

} // namespace kerf
