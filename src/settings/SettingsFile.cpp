#include "settings/SettingsFile.h"

#include "support/Environment.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <toml++/toml.h>

using namespace llvm;

namespace kerf {

std::string userFolder(StringRef variableName, StringRef inHome) {
  if (StringRef folder = variable(variableName); folder.starts_with("/"))
    return folder.str();
  SmallString<128> home;
  return sys::path::home_directory(home) && home.starts_with("/") ? (home + "/" + inHome).str()
                                                                  : "";
}

std::vector<std::string> settingsFiles() {
  std::string user = userFolder("XDG_CONFIG_HOME", ".config");
  StringRef system = variable("XDG_CONFIG_DIRS");
  SmallVector<StringRef> folders = {user};
  append_range(folders, split(system.empty() ? "/etc/xdg:/etc" : system, ':'));

  std::vector<std::string> paths;
  for (StringRef folder : folders)
    // A relative path would lead into the project.
    if (folder.starts_with("/"))
      paths.insert(paths.end(),
                   {(folder + "/kerf/kerf.toml").str(), (folder + "/kerf.toml").str()});
  return paths;
}

static FileSetting toSetting(StringRef key, const toml::node &node, std::string place) {
  using Type = FileSetting::Type;
  FileSetting setting{.key = key.str(), .place = std::move(place)};
  if (const auto *flag = node.as_boolean())
    std::tie(setting.type, setting.text) = std::pair(Type::Boolean, toStringRef(flag->get()));
  else if (const auto *number = node.as_integer())
    std::tie(setting.type, setting.text) = std::pair(Type::Integer, itostr(number->get()));
  else if (const auto *text = node.as_string())
    std::tie(setting.type, setting.text) = std::pair(Type::String, text->get());
  return setting;
}

Expected<std::vector<FileSetting>> readSettingsFile(const std::string &path) {
  constexpr uint64_t mostBytes = 1 << 20;
  std::vector<FileSetting> settings;
  sys::fs::file_status status;
  if (sys::fs::status(path, status))
    return settings;
  if (!sys::fs::is_regular_file(status) || status.getSize() > mostBytes)
    return fileError(path, "it must be a file of at most 1 MiB");
  Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();

  auto placeOf = [&](const toml::source_region &region) {
    return path + ":" + utostr(region.begin.line);
  };
  toml::parse_result parsed = toml::parse(*text);
  // The library goes on to quote what it saw, which may be a token.
  if (!parsed)
    return fileError(
        placeOf(parsed.error().source()),
        StringRef(parsed.error().description()).split(", saw").first.split('\'').first.rtrim(": "));
  for (const auto &[key, node] : parsed.table())
    settings.push_back(toSetting(key.str(), node, placeOf(key.source())));
  return settings;
}

} // namespace kerf
