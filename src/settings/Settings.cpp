#include "settings/Settings.h"

#include "pause/Protocol.h"
#include "settings/SettingsFile.h"
#include "support/Environment.h"
#include "support/Limits.h"
#include "support/Url.h"
#include "support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral aSize = "a size such as 500M or 20G";

/// Each unit is 1,024 of the one before, however it is spelled.
bool toBytes(StringRef text, uint64_t &bytes) {
  if (text.consumeInteger(10, bytes))
    return false;
  text = text.ltrim(' ');
  size_t power = text.empty() ? StringRef::npos : StringRef("KMGT").find(toUpper(text.front()));
  power = power == StringRef::npos ? 0 : power + 1;
  std::string rest = text.substr(power ? 1 : 0).upper();
  if (!(rest.empty() || rest == "B" || (power && rest == "IB")) || bytes > UINT64_MAX >> 10 * power)
    return false;
  bytes <<= 10 * power;
  return true;
}

bool isOn(StringRef text) { return !hasWord("0 false no off", text.lower()); }

template <auto field> bool setText(Settings &settings, StringRef text) {
  settings.*field = text.str();
  return true;
}

template <auto field> bool setSwitch(Settings &settings, StringRef text) {
  settings.*field = isOn(text);
  return true;
}

template <auto field> bool setSize(Settings &settings, StringRef text) {
  return toBytes(text, settings.*field);
}

/// The kind says what a file may have for the value, and how that is shown.
enum class Kind : uint8_t { Switch, Number, Size, Text, Path, Url, Secret };

struct Row {
  /// In a file the key is this name in lower case, without `KERF_`.
  StringLiteral variable;
  Kind kind;
  /// Returns false if the text, which is never empty, is not what is `wanted`. A row without this
  /// names a tool.
  bool (*set)(Settings &, StringRef text) = nullptr;
  StringLiteral usual = "", wanted = "";

  std::string key() const { return variable.drop_front(std::size("KERF")).lower(); }
};

constexpr Row table[] = {
    {"KERF_DISABLE", Kind::Switch, setSwitch<&Settings::isDisabled>, "false"},
    {"KERF_CHECK", Kind::Switch, setSwitch<&Settings::checks>, "false"},
    {"KERF_CACHE_DIR", Kind::Path, setText<&Settings::cacheFolder>},
    {"KERF_CACHE_SIZE", Kind::Size, setSize<&Settings::cacheSize>, "5G", aSize},
    {"KERF_NO_CACHE", Kind::Switch,
     [](Settings &settings, StringRef text) {
       if (isOn(text))
         settings.cacheFolder.clear();
       return true;
     },
     "false"},
    {"KERF_REMOTE", Kind::Url,
     [](Settings &settings, StringRef text) {
       settings.remote = text;
       return text.starts_with_insensitive("http://") || text.starts_with_insensitive("https://");
     },
     "", "a URL that starts with http:// or https://"},
    {"KERF_REMOTE_READ_ONLY", Kind::Switch, setSwitch<&Settings::remoteIsReadOnly>, "false"},
    {"KERF_REMOTE_TOKEN", Kind::Secret, setText<&Settings::remoteToken>},
    {"KERF_REMOTE_CA_FILE", Kind::Path, setText<&Settings::remoteCaFile>},
    {"KERF_JOBS", Kind::Number,
     [](Settings &settings, StringRef text) {
       static_assert(maxThreads == 1024);
       return to_integer(text, settings.threads, 10) && settings.threads <= maxThreads;
     },
     "0", "a number up to 1024"},
    {"KERF_MEMORY", Kind::Size, setSize<&Settings::memory>, "0", aSize},
    {"KERF_PAUSE_MEMORY", Kind::Size,
     [](Settings &settings, StringRef text) {
       return toBytes(text, settings.pauseMemory.emplace());
     },
     "", aSize},
    {"KERF_PAUSE_SECONDS", Kind::Number,
     [](Settings &settings, StringRef text) { return to_integer(text, settings.pauseSeconds, 10); },
     "900", "a number"},
    {"KERF_LAUNCHER", Kind::Text, setText<&Settings::launcher>},
    {"KERF_WORK_DIR", Kind::Path, setText<&Settings::workFolder>},
    {"KERF_STATS", Kind::Path, setText<&Settings::statsFile>},
    {"KERF_TIME_TRACE", Kind::Path, setText<&Settings::traceFile>},
    {"KERF_EXPLAIN", Kind::Switch, setSwitch<&Settings::explains>, "false"},
    {"KERF_SUPERVISE", Kind::Switch, setSwitch<&Settings::isSupervised>, "true"},
    {"KERF_WRAPPERS", Kind::Text, setText<&Settings::wrappers>},
    {"KERF_OPTIMIZE", Kind::Text,
     [](Settings &settings, StringRef text) {
       settings.optimizesApart = text == "groups";
       return (settings.optimizesWhole = text == "whole") || settings.optimizesApart;
     },
     "", "whole or groups"},
    {"KERF_SYCL_IMAGES", Kind::Text,
     [](Settings &settings, StringRef text) {
       return settings.balancesImages.emplace(text == "balanced") || text == "stock";
     },
     "", "balanced or stock"},
    {"KERF_BUCKET_SIZE", Kind::Number,
     [](Settings &settings, StringRef text) {
       uint64_t &size = settings.bucketSize.emplace();
       return to_integer(text, size, 10) && size > 0 && size <= 1'000'000'000;
     },
     "", "a number from 1 to 1000000000"},
    {"KERF_CLANG", Kind::Text},
    {"KERF_LLD", Kind::Text},
    {"KERF_LLVM_SPIRV", Kind::Text},
    {"KERF_OCLOC", Kind::Text},
    {"KERF_OPENCL_AOT", Kind::Text},
    {"KERF_PTXAS", Kind::Text},
    {"KERF_SYCL_POST_LINK", Kind::Text},
};

std::string shown(const Row &row, StringRef text) {
  if (row.kind == Kind::Switch)
    return toStringRef(isOn(text)).str();
  if (row.kind == Kind::Url)
    return withoutSecrets(text);
  return row.kind == Kind::Secret && !text.empty() ? "(hidden)" : text.str();
}

Error complain(const Twine &name, StringRef wanted, StringRef text) {
  return makeError(name + " must be " + wanted + ", not '" + text + "'");
}

Error apply(const Row &row, const Twine &name, StringRef text, Settings &settings) {
  if (!row.set)
    settings.tools[row.variable] = text;
  else if (!text.empty() && !row.set(settings, text))
    return complain(name, row.wanted, shown(row, text));
  return Error::success();
}

/// Checks a file's value even if another outranks it, since it is wrong for someone.
Error checkAndExpand(const Row &row, FileSetting &setting) {
  using Type = FileSetting::Type;
  std::string name = setting.place + ": " + setting.key;
  Type wanted =
      row.kind == Kind::Switch ? Type::Boolean
      : row.kind == Kind::Number || (row.kind == Kind::Size && setting.type == Type::Integer)
          ? Type::Integer
          : Type::String;
  if (setting.type != wanted)
    return makeError(name + " must be " +
                     (wanted == Type::Boolean   ? "true or false"
                      : wanted == Type::Integer ? "a whole number"
                                                : "a string in quotes"));
  if (SmallString<128> home;
      row.kind == Kind::Path && setting.text.starts_with("~/") && sys::path::home_directory(home))
    setting.text.replace(0, 1, home.str());
  if (row.kind == Kind::Path && !setting.text.empty() && !setting.text.starts_with("/"))
    return complain(name, "a path that starts with / or ~/", setting.text);
  Settings trial;
  return apply(row, name, setting.text, trial);
}

/// Each row's text, and where that comes from.
struct Choices {
  struct Choice {
    std::string text, source;
  };

  Choices();
  Error addFile(const std::string &path);
  void note(Error error);

  Choice byRow[std::size(table)];
  std::string problem;
};

/// A variable that is empty brings the default back.
Choices::Choices() {
  for (auto [row, choice] : zip_equal(table, byRow))
    if (StringRef text = variable(row.variable); text.data())
      choice = {text.str(), row.variable.str()};
  for (const std::string &path : settingsFiles())
    note(addFile(path));
  for (auto [row, choice] : zip_equal(table, byRow)) {
    if (!choice.text.empty())
      continue;
    choice.text = row.usual;
    if (row.key() == "cache_dir")
      if (std::string folder = userFolder("XDG_CACHE_HOME", ".cache"); !folder.empty())
        choice.text = folder + "/kerf";
  }
}

Error Choices::addFile(const std::string &path) {
  Expected<std::vector<FileSetting>> settings = readSettingsFile(path);
  if (!settings)
    return settings.takeError();
  // A file's token is for the server that the file names.
  auto own = std::ranges::find(*settings, "remote", &FileSetting::key);
  const Choice &server = byRow[std::ranges::find(table, "remote", &Row::key) - table];
  bool isOutranked = own != settings->end() && !server.source.empty() && server.text != own->text;
  for (FileSetting &setting : *settings) {
    const Row *row = std::ranges::find(table, setting.key, &Row::key);
    if (row == std::end(table))
      note(fileError(setting.place, "there is no setting '" + setting.key + "'"));
    else if (Error error = checkAndExpand(*row, setting))
      note(std::move(error));
    else if (Choice &choice = byRow[row - table];
             choice.source.empty() && !(isOutranked && row->kind == Kind::Secret))
      choice = {setting.text, setting.place};
  }
  return Error::success();
}

void Choices::note(Error error) {
  if (std::string message = toString(std::move(error)); problem.empty())
    problem = message;
}

} // namespace

Settings Settings::read() {
  Settings settings;
  Choices choices;
  for (auto [row, choice] : zip_equal(table, choices.byRow))
    choices.note(apply(row, row.variable, choice.text, settings));
  settings.problem = choices.problem;
  settings.commandId = variable(commandVariable);
  settings.hasSlot = variable(slotVariable) == "1";
  if (StringRef folder = variable(syclLinkVariable); folder.data())
    settings.syclLinkFolder = folder;
  return settings;
}

std::vector<ShownSetting> showSettings() {
  Choices choices;
  std::vector<ShownSetting> settings;
  for (auto [row, choice] : zip_equal(table, choices.byRow))
    settings.push_back({row.key(), shown(row, choice.text), choice.source});
  return settings;
}

Expected<uint64_t> parseSize(StringRef text, StringRef name) {
  if (uint64_t bytes = 0; toBytes(text, bytes))
    return bytes;
  return complain(name, aSize, text);
}

} // namespace kerf
