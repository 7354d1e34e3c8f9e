// A message points where its debug info says. Without any, or if clang cannot find that file, it
// points at the name in its function's definition.

#include "messages/Locator.h"

#include "index/Graph.h"
#include "support/Demangle.h"
#include "support/Path.h"
#include "text/TextModule.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

/// Returns the bytes of the string that `text` starts with.
static std::string readString(StringRef text) {
  SmallVector<Token, 32> tokens = tokenize(text);
  return tokens.empty() ? "" : unescape(tokens.front());
}

static std::string resolve(StringRef name, StringRef folder) {
  return sys::path::is_absolute(name) ? name.str() : pathIn(folder, name);
}

std::optional<std::string> Locator::findFile(StringRef name) const {
  if (sys::fs::exists(name))
    return name.str();
  StringRef rest = module.split("!DIFile(filename: " + spellString(name) + ", directory: ").second;
  std::string path = resolve(name, readString(rest.split('\n').first));
  return sys::fs::exists(path) ? std::optional(path) : std::nullopt;
}

std::optional<Place> Locator::locate(StringRef location, StringRef function) const {
  auto [rest, columnText] = location.rsplit(':');
  auto [name, lineText] = rest.rsplit(':');
  unsigned line = 0, column = 0;
  if (to_integer(lineText, line, 10) && to_integer(columnText, column, 10) && line > 0)
    if (std::optional<std::string> path = findFile(name))
      return map.findLine(*path, line, std::max(column, 1U));
  auto found = definitions.find(function);
  return found == definitions.end()
             ? map.findDefinition(function)
             : map.findDefinition(function, found->second.first, found->second.second);
}

std::optional<Place> Locator::locate(const BackEndMessage &message) {
  // The instances of a template have one place, which is looked for once.
  auto [path, line] = definitions.lookup(message.function);
  auto [entry, isNew] = known.try_emplace(
      join_items('\n', message.location(), bareName(message.function), path, utostr(line)));
  if (isNew)
    entry->second = locate(message.location(), message.function);
  return entry->second;
}

Error Locator::readLines(StringRef text) {
  Expected<TextModule> lined = TextModule::parse(text);
  if (!lined)
    return lined.takeError();
  for (const TextGlobal &global : lined->globals) {
    for (StringRef attachment : global.attachments) {
      std::optional<uint32_t> node = lined->firstIn(attachment, Reference::Kind::Node);
      if (!node || !lined->isNodeOfKind(*node, "!DISubprogram"))
        continue;
      unsigned line = 0;
      std::optional<uint32_t> file =
          lined->firstIn(lined->field(*node, "file"), Reference::Kind::Node);
      if (file && to_integer(lined->field(*node, "line"), line, 10))
        definitions[global.name] = {resolve(readString(lined->field(*file, "filename")),
                                            readString(lined->field(*file, "directory"))),
                                    line};
    }
  }
  return Error::success();
}

} // namespace kerf
