// A line marker such as `# 12 "a.h" 1` says where the next line is from. The preprocessor keeps no
// columns, so those are found in the file itself.

#include "messages/SourceMap.h"

#include "support/Demangle.h"
#include "support/Files.h"
#include "support/Path.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

using Offsets = std::vector<size_t>;

bool isInName(char letter) { return isAlnum(letter) || letter == '_' || !isASCII(letter); }

/// A marker escapes a quote or a backslash by a backslash, and other bytes in octal.
std::string unescapeName(StringRef quoted) {
  std::string bytes;
  for (StringRef name = quoted.substr(1, quoted.size() - 2); !name.empty();) {
    uint8_t byte = 0;
    if (name.consume_front("\\") && to_integer(name.take_front(3), byte, 8)) {
      bytes += static_cast<char>(byte);
      name = name.substr(3);
    } else {
      bytes += name.take_front();
      name = name.substr(1);
    }
  }
  return bytes;
}

std::string plainPath(StringRef path) {
  SmallString<128> plain(absolutePath(path));
  sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
  return plain.str().str();
}

/// Returns the word that clang points at in a function's definition. An operator's is `operator`.
std::string wordOf(StringRef function) {
  std::string qualified = "::" + bareName(function.split('.').first);
  StringRef name = qualified;
  if (size_t at = name.rfind("::operator");
      at != StringRef::npos && name.substr(at + 2).take_while(isInName) == "operator" &&
      !name.substr(at + 2).contains("::"))
    return "operator";
  name = name.rsplit("::").second;
  return name.take_front(1 + name.substr(1).take_while(isInName).size()).str();
}

/// Returns each place before `end` where `word` is a whole word of `text`.
Offsets findWord(StringRef text, StringRef word, size_t end = StringRef::npos) {
  Offsets places;
  for (size_t at = text.find(word); !word.empty() && at < end; at = text.find(word, at + 1))
    if ((at == 0 || !isInName(text[at - 1])) &&
        text.substr(at + word.size()).take_while(isInName).empty())
      places.push_back(at);
  return places;
}

/// Returns whether a body may follow the name that `rest` comes after. A doubt counts as a yes.
bool mayReachBody(StringRef rest) {
  if (rest.ltrim().starts_with("::"))
    return false;
  int depth = 0;
  bool hasParameters = false;
  for (char letter : rest) {
    depth += (letter == '(') - (letter == ')');
    hasParameters |= depth > 0;
    if (depth < 0 || (depth == 0 && StringRef("{;").contains(letter)))
      return hasParameters && letter == '{';
  }
  return false;
}

void keepDefinitions(Offsets &places, StringRef text, StringRef word) {
  erase_if(places, [&](size_t at) { return !mayReachBody(text.substr(at + word.size())); });
}

/// Returns each `[` of the line that is neither a subscript's nor an attribute's.
Offsets findLambdas(StringRef line) {
  Offsets places;
  for (size_t at = line.find('['); at != StringRef::npos; at = line.find('[', at + 1)) {
    StringRef before = line.take_front(at).rtrim();
    if (!line.substr(at).starts_with("[[") &&
        (before.empty() || before.ends_with("return") ||
         !(isInName(before.back()) || StringRef(")][").contains(before.back()))))
      places.push_back(at);
  }
  return places;
}

/// Returns where the line calls a macro, but for those such as `__launch_bounds__`.
Offsets findMacros(StringRef line, StringRef expanded) {
  Offsets places;
  int depth = 0;
  for (size_t at = 0; at < line.size();) {
    StringRef word = line.substr(at).take_while(isInName);
    if (depth == 0 && !word.empty() && !word.starts_with("__") &&
        line.substr(at + word.size()).ltrim().starts_with("(") && findWord(expanded, word).empty())
      places.push_back(at);
    depth += (line[at] == '(') - (line[at] == ')');
    at += std::max<size_t>(word.size(), 1);
  }
  return places;
}

size_t endOfArguments(StringRef text, size_t at) {
  for (int depth = 0; at < text.size(); ++at)
    if ((depth += (text[at] == '(') - (text[at] == ')')) == 0 && text[at] == ')')
      break;
  return at;
}

} // namespace

SourceMap::SourceMap(StringRef preprocessed) : text(preprocessed) {
  Place next;
  for (StringRef line : split(text, '\n')) {
    if (StringRef marker = line;
        marker.consume_front("# ") && !marker.consumeInteger(10, next.line)) {
      next.file = marker.slice(1, marker.rfind('"') + 1);
      continue;
    }
    StringRef words = line.ltrim();
    next.offset = offsetOf(line);
    if (words.starts_with("#pragma clang diagnostic ") ||
        words.starts_with("#pragma GCC diagnostic "))
      pragmas.push_back(line);
    else if (!words.empty())
      lines.push_back(next);
    ++next.line;
  }
}

std::optional<Place> SourceMap::findLine(StringRef path, unsigned number, unsigned column) const {
  std::string wanted = plainPath(path);
  std::optional<Place> found;
  StringRef file;
  bool isWanted = false;
  for (const Place &line : lines) {
    if (std::exchange(file, line.file) != line.file)
      isWanted = plainPath(unescapeName(file)) == wanted;
    // The preprocessor gives a macro's arguments the line of its name.
    if (isWanted && line.line <= number && (!found || line.line > found->line))
      found = line;
  }
  if (found)
    std::tie(found->line, found->column) = std::pair(number, column);
  return found;
}

/// clang points at a name where the file spells it, even as a macro's argument. If the file does
/// not, it points at the macro that does.
std::optional<Place> SourceMap::findName(StringRef function, Place place) const {
  std::string word = wordOf(function);
  std::string file = contentsOf(unescapeName(place.file));
  StringRef rest = file;
  for (unsigned skipped = 1; skipped < place.line && !rest.empty(); ++skipped)
    rest = rest.split('\n').second;
  StringRef line = rest.split('\n').first.split("//").first;

  Offsets places = findWord(rest, word, line.size());
  if (places.size() > 1)
    keepDefinitions(places, rest, word);
  else if (places.empty() && word == "operator")
    places = findLambdas(line);
  if (places.empty()) {
    places = findMacros(line, text.substr(place.offset).split('\n').first);
    if (places.size() == 1)
      if (Offsets spelled = findWord(rest, word, endOfArguments(rest, places.front()));
          !spelled.empty())
        places = spelled;
  }
  if (places.size() != 1)
    return std::nullopt;
  StringRef before = rest.take_front(places.front());
  place.line += before.count('\n');
  place.column = before.size() - (before.rfind('\n') + 1) + 1;
  return place;
}

std::optional<Place> SourceMap::findDefinition(StringRef function) const {
  std::string word = wordOf(function);
  // Neither a lambda nor a member that clang defines by itself spells its name.
  if (word == "operator" || word.starts_with("~"))
    return std::nullopt;
  Offsets places = findWord(text, word);
  keepDefinitions(places, text, word);
  auto after = std::ranges::upper_bound(lines, places.empty() ? 0 : places[0], {}, &Place::offset);
  if (places.size() != 1 || after == lines.begin())
    return std::nullopt;
  return findName(function, *std::prev(after));
}

std::optional<Place> SourceMap::findDefinition(StringRef function, StringRef path,
                                               unsigned line) const {
  std::optional<Place> place = findLine(path, line, 0);
  return place ? findName(function, *place) : std::nullopt;
}

} // namespace kerf
