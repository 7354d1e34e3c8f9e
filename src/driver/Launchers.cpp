#include "driver/Launchers.h"

#include "process/Process.h"
#include "process/RealTool.h"
#include "support/Environment.h"
#include "support/Files.h"
#include "support/Words.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace kerf {
namespace {

/// These take the next word for the compiler, so kerf cannot follow them.
constexpr StringLiteral compilerLaunchers = "sccache buildcache distcc icecc";

bool isCache(StringRef word) {
  return hasWord("ccache sccache", sys::path::filename(word)) && !word.contains('=');
}

/// `env` and ccache take words of the form NAME=VALUE before their command.
bool isSetting(StringRef word) {
  auto [name, value] = word.split('=');
  return name.size() < word.size() && !name.contains('/') && !name.starts_with("-");
}

/// `ccache --show-config` prints lines such as `(default) compiler = `.
StringRef findSetting(StringRef config, StringRef name) {
  return config.split((") " + name + " =").str()).second.split('\n').first.trim();
}

} // namespace

size_t findCompiler(ArrayRef<const char *> command) {
  const auto *word = command.begin();
  if (hasWord("env cmake", sys::path::filename(command.front())))
    word = find_if(command, isCache);
  if (word == command.end() || !isCache(*word))
    return 0;
  ArrayRef<const char *> launchers(command.begin(),
                                   std::find_if(word, command.end(), [](StringRef next) {
                                     return !isCache(next) && !isSetting(next);
                                   }));
  // kerf can leave out only the caches. After any other word, it takes ccache to start it.
  bool isReached = all_of(launchers, isCache) || !findCcache(launchers).empty();
  return isReached && launchers.size() < command.size() ? launchers.size() : 0;
}

std::string findCcache(ArrayRef<const char *> words) {
  for (auto [index, word] : enumerate(words)) {
    if (!isCache(word) && index + 1 < words.size())
      continue;
    ErrorOr<std::string> path = sys::findProgramByName(word);
    if (path && sys::path::filename(word) == "ccache")
      return *path;
    if (std::string real = path ? realPath(*path) : ""; sys::path::filename(real) == "ccache")
      return real;
  }
  return "";
}

Expected<std::optional<std::string>> askCcache(ArrayRef<const char *> words) {
  std::string ccache = findCcache(words);
  if (ccache.empty())
    return std::nullopt;
  // ccache's settings have several sources, and only ccache knows them all.
  RunOptions options;
  for (StringRef word : make_range(words.begin(), find_if(words, isCache)))
    if (isSetting(word))
      options.variables.emplace_back(word);
  Expected<ProcessResult> config = runProgram({ccache, "--show-config"}, options);
  if (!config)
    return config.takeError();
  StringRef prefix = findSetting(config->out, "prefix_command");
  for (StringRef word : split(prefix, ' '))
    if (hasWord(compilerLaunchers, sys::path::filename(word)))
      return makeError("ccache gives it to '" + sys::path::filename(word) + "'");

  // A prefix of kerf alone asks for what is about to be done.
  if (sys::path::filename(prefix) == "kerf" && !prefix.contains(' '))
    prefix = "";
  if (prefix.empty() && findSetting(config->out, "compiler").empty() &&
      all_of(words.drop_back(), isCache) && findCcache(words.back()).empty())
    return std::nullopt;
  return prefix.str();
}

void putKerfUnderCcache(StringRef prefix) {
  if (any_of(split(prefix, ' '),
             [](StringRef word) { return sys::path::filename(word) == "kerf"; }))
    return;
  // ccache splits its prefix at spaces, and so finds kerf by name.
  std::string program = ownPath();
  if (StringRef(program).contains(' ')) {
    setVariable("PATH", withFirstFolder("PATH", sys::path::parent_path(program)));
    program = sys::path::filename(program).str();
  }
  setVariable("CCACHE_PREFIX", prefix + (prefix.empty() ? "" : " ") + program);
}

} // namespace kerf
