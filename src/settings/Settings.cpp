#include "settings/Settings.h"

#include "support/Environment.h"
#include "support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral aSize = "a size such as 500M or 20G";
constexpr StringLiteral toolVariables = "KERF_CLANG KERF_LLD KERF_LLVM_SPIRV KERF_OCLOC "
                                        "KERF_OPENCL_AOT KERF_PTXAS KERF_SYCL_POST_LINK";

bool toBytes(StringRef text, uint64_t &bytes) {
  if (text.consumeInteger(10, bytes) || text.size() > 1)
    return false;
  size_t power = text.empty() ? 0 : StringRef(" KMGT").find(toUpper(text.front()));
  if (power == StringRef::npos || bytes > UINT64_MAX >> 10 * power)
    return false;
  bytes <<= 10 * power;
  return true;
}

template <auto field> bool setText(Settings &settings, StringRef text) {
  settings.*field = text.str();
  return true;
}

template <auto field> bool setSwitch(Settings &settings, StringRef text) {
  settings.*field = text != "0";
  return true;
}

template <auto field> bool setSize(Settings &settings, StringRef text) {
  return toBytes(text, settings.*field);
}

struct Row {
  StringLiteral variable;
  /// Returns false if the text, which is never empty, is not what is `wanted`.
  bool (*set)(Settings &, StringRef text);
  StringLiteral wanted = "";
};

constexpr Row table[] = {
    {"KERF_CACHE_DIR", setText<&Settings::cacheFolder>},
    {"KERF_CACHE_SIZE", setSize<&Settings::cacheSize>, aSize},
    {"KERF_NO_CACHE",
     [](Settings &settings, StringRef text) {
       if (text != "0")
         settings.cacheFolder.clear();
       return true;
     }},
    {"KERF_JOBS",
     [](Settings &settings, StringRef text) {
       static_assert(maxThreads == 1024);
       return to_integer(text, settings.threads, 10) && settings.threads <= maxThreads;
     },
     "a number up to 1024"},
    {"KERF_MEMORY", setSize<&Settings::memory>, aSize},
    {"KERF_PAUSE_MEMORY",
     [](Settings &settings, StringRef text) {
       return toBytes(text, settings.pauseMemory.emplace());
     },
     aSize},
    {"KERF_PAUSE_SECONDS",
     [](Settings &settings, StringRef text) { return to_integer(text, settings.pauseSeconds, 10); },
     "a number"},
    {"KERF_LAUNCHER", setText<&Settings::launcher>},
    {"KERF_WORK_DIR", setText<&Settings::workFolder>},
    {"KERF_STATS", setText<&Settings::statsFile>},
    {"KERF_TIME_TRACE", setText<&Settings::traceFile>},
    {"KERF_EXPLAIN", setSwitch<&Settings::explains>},
    {"KERF_SUPERVISE", setSwitch<&Settings::isSupervised>},
    {"KERF_WRAPPERS", setText<&Settings::wrappers>},
    {"KERF_OPTIMIZE",
     [](Settings &settings, StringRef text) {
       return (settings.optimizesWhole = text == "whole") || text == "groups";
     },
     "whole or groups"},
    {"KERF_SYCL_IMAGES",
     [](Settings &settings, StringRef text) {
       return settings.balancesImages.emplace(text == "balanced") || text == "stock";
     },
     "balanced or stock"},
    {"KERF_BUCKET_SIZE",
     [](Settings &settings, StringRef text) {
       uint64_t &size = settings.bucketSize.emplace();
       return to_integer(text, size, 10) && size > 0 && size <= 1'000'000'000;
     },
     "a number from 1 to 1000000000"},
    {commandVariable, setText<&Settings::commandId>},
    {slotVariable, setSwitch<&Settings::hasSlot>},
};

std::string complaint(StringRef name, StringRef wanted, StringRef text) {
  return (name + " must be " + wanted + ", not '" + text + "'").str();
}

} // namespace

Settings Settings::read() {
  Settings settings;
  if (SmallString<128> home; variable("KERF_CACHE_DIR").empty() && sys::path::cache_directory(home))
    settings.cacheFolder = (home + "/kerf").str();
  for (const Row &row : table)
    if (StringRef text = variable(row.variable);
        !text.empty() && !row.set(settings, text) && settings.problem.empty())
      settings.problem = complaint(row.variable, row.wanted, text);
  for (StringRef name : split(toolVariables, ' '))
    settings.tools[name] = variable(name);
  if (StringRef folder = variable(syclLinkVariable); folder.data())
    settings.syclLinkFolder = folder;
  return settings;
}

Expected<uint64_t> parseSize(StringRef text, StringRef name) {
  if (uint64_t bytes = 0; toBytes(text, bytes))
    return bytes;
  return makeError(complaint(name, aSize, text));
}

} // namespace kerf
