// A line marker such as `# 12 "a.h" 1` says where the next line is from. After the name, 1 means
// that the file is entered, and 2 that it is returned to.

#include "driver/SourceMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

bool isInName(char letter) { return isAlnum(letter) || letter == '_'; }

/// A marker escapes a quote or a backslash by a backslash, and other bytes in octal.
std::string unescapeName(StringRef name) {
  std::string bytes;
  while (!name.empty()) {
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

/// Returns whether `rest`, which starts with a function's parameters, goes on to its body.
bool reachesBody(StringRef rest) {
  int depth = 0;
  for (char letter : rest) {
    depth += (letter == '(') - (letter == ')');
    if (depth < 0 || (depth == 0 && StringRef("{;,=}?").contains(letter)))
      return depth == 0 && letter == '{';
  }
  return false;
}

/// Follows `#pragma clang diagnostic`, and GCC's spelling of it.
void applyPragma(StringRef pragma, std::vector<std::pair<bool, bool>> &stack) {
  auto [verb, flag] = pragma.split(" diagnostic ").second.split(' ');
  if (verb == "push")
    stack.push_back(stack.back());
  else if (verb == "pop" && stack.size() > 1)
    stack.pop_back();
  else if (flag == "\"-Wpass-failed\"" || flag == "\"-Weverything\"")
    stack.back() = {verb == "ignored", verb == "error" || verb == "fatal"};
}

} // namespace

SourceMap::SourceMap(StringRef preprocessed) : inclusions(1), text(preprocessed) {
  std::vector<std::pair<bool, bool>> pragmas(1);
  size_t current = 0;
  unsigned number = 1;
  for (StringRef line : split(text, '\n')) {
    unsigned next = 0;
    if (StringRef marker = line; marker.consume_front("# ") && !marker.consumeInteger(10, next)) {
      auto [name, flags] = marker.substr(2).rsplit('"');
      if (flags.starts_with(" 1")) {
        inclusions.push_back({.parent = current, .lineInParent = number});
        current = inclusions.size() - 1;
      } else if (flags.starts_with(" 2")) {
        current = inclusions[current].parent.value_or(0);
      }
      inclusions[current].file = unescapeName(name);
      number = next;
      continue;
    }
    if (line.ltrim().starts_with("#pragma "))
      applyPragma(line, pragmas);
    if (!line.trim().empty())
      lines.push_back({line, current, number, pragmas.back().first, pragmas.back().second});
    ++number;
  }
}

const SourceMap::Line *SourceMap::findLine(StringRef file, unsigned number) const {
  const Line *found = nullptr;
  for (const Line &line : lines) {
    // The preprocessor gives a macro's arguments the line of its name.
    StringRef path = inclusions[line.inclusion].file;
    if (line.number > number || !path.consume_back(file) || (!path.empty() && path.back() != '/'))
      continue;
    if (found && inclusions[found->inclusion].file != inclusions[line.inclusion].file)
      return nullptr;
    if (!found || line.number > found->number)
      found = &line;
  }
  return found;
}

const SourceMap::Line *SourceMap::findDefinition(StringRef function) const {
  std::vector<size_t> places = findCalls(text, function);
  erase_if(places, [&](size_t at) { return !reachesBody(text.substr(at + function.size())); });
  if (places.size() != 1)
    return nullptr;
  return &*partition_point(
      lines, [&](const Line &line) { return line.text.end() <= text.begin() + places.front(); });
}

std::vector<size_t> findCalls(StringRef text, StringRef name) {
  std::vector<size_t> places;
  if (name.empty() || !all_of(name, isInName))
    return places;
  for (size_t at = text.find(name); at != StringRef::npos; at = text.find(name, at + 1))
    if ((at == 0 || !isInName(text[at - 1])) &&
        text.substr(at + name.size()).ltrim().starts_with("("))
      places.push_back(at);
  return places;
}

} // namespace kerf
