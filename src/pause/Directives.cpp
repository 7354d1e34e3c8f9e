#include "pause/Directives.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// A line that is not blank, from its first token to its first comment.
struct Line {
  StringRef text;
  /// This follows the line break.
  size_t end = 0;
  /// The line has no comment within it, and is not continued.
  bool isPlain = true;

  /// If the line is that directive, returns what follows its name.
  std::optional<StringRef> after(StringRef name) const {
    StringRef rest = text;
    if (!rest.consume_front("#") || !(rest = rest.ltrim(" \t")).consume_front(name) ||
        (!rest.empty() && (isAlnum(rest.front()) || rest.front() == '_')))
      return std::nullopt;
    return rest.trim();
  }
};

class Lines {
public:
  explicit Lines(StringRef text) : text(text), at(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

  std::optional<Line> next();

private:
  bool skipComment();
  bool skipContinuation();

  StringRef text;
  size_t at;
};

bool Lines::skipContinuation() {
  StringRef rest = text.substr(at);
  if (!rest.consume_front("\\") || !(rest = rest.ltrim(" \t\r")).consume_front("\n"))
    return false;
  at = rest.data() - text.data();
  return true;
}

bool Lines::skipComment() {
  StringRef start = text.substr(at, 2);
  if (start == "/*")
    at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  else if (start == "//")
    while (at < text.size() && text[at] != '\n')
      at += !skipContinuation();
  return start == "/*" || start == "//";
}

std::optional<Line> Lines::next() {
  while (at < text.size() && (isSpace(text[at]) ? ++at : skipComment()))
    continue;
  if (at == text.size())
    return std::nullopt;
  Line line;
  size_t start = at, cut = StringRef::npos;
  for (char quote = 0; at < text.size() && text[at] != '\n';) {
    size_t here = at;
    if (skipContinuation()) {
      line.isPlain = false;
    } else if (!quote && skipComment()) {
      cut = std::min(cut, here);
    } else {
      char letter = text[at++];
      line.isPlain &= cut == StringRef::npos || isSpace(letter);
      if (quote && letter == '\\' && at < text.size() && text[at] != '\n')
        ++at;
      else if (letter == '"' || letter == '\'')
        quote = !quote ? letter : quote == letter ? '\0' : quote;
    }
  }
  line.text = text.slice(start, std::min(cut, at)).rtrim();
  line.end = at = std::min(at + 1, text.size());
  return line;
}

/// Returns the macro of `#ifndef X` and `#define X`, of which `first` must be the first.
StringRef readGuard(const Line &first, Lines &lines) {
  StringRef macro = first.after("ifndef").value_or("");
  std::optional<Line> second = macro.empty() ? std::nullopt : lines.next();
  StringRef defined = second ? second->after("define").value_or("") : "";
  return second && first.isPlain && second->isPlain && defined.take_until(isSpace) == macro ? macro
                                                                                            : "";
}

} // namespace

bool mentions(StringRef text, StringRef name, StringRef starts) {
  auto isInWord = [](char letter) { return isAlnum(letter) || letter == '_'; };
  for (size_t at = 0; (at = text.find(name, at)) != StringRef::npos; ++at) {
    StringRef before = text.take_front(at), after = text.substr(at + name.size());
    if ((!before.empty() && isInWord(before.back())) || (!after.empty() && isInWord(after.front())))
      continue;
    before = before.rtrim(" \t\r\n\\(\"");
    if (starts.empty() ||
        any_of(split(starts, ' '), [&](StringRef start) { return before.ends_with(start); }))
      return true;
  }
  return false;
}

bool comparesTimes(StringRef text) {
  for (size_t at = 0; (at = text.find("dependency", at)) != StringRef::npos; ++at)
    if (StringRef start = text.take_front(at).rtrim(" \t");
        (start.consume_back("GCC") || start.consume_back("clang")) &&
        start.rtrim(" \t(\"").ends_with_insensitive("pragma"))
      return true;
  return false;
}

size_t lengthOfLeadingLines(StringRef text) {
  size_t length = 0;
  Lines lines(text);
  for (std::optional<Line> line; (line = lines.next());) {
    if (line->after("include") && text[line->end - 1] == '\n')
      length = line->end;
    else if (!line->text.starts_with("#") && line->text.contains('{'))
      break;
  }
  return length;
}

FileStart readStart(StringRef text, bool isHeader) {
  FileStart start;
  Lines lines(text);
  for (std::optional<Line> line; (line = lines.next()) && line->isPlain;) {
    StringRef name = line->after("include").value_or("");
    StringRef before = text.take_front(line->text.data() - text.data());
    // A lone carriage return ends a line too, and a trigraph may continue one.
    if (before.count('\r') != before.count("\r\n") || before.contains("?\?/"))
      break;
    if (name.size() > 2 && StringRef("\"<").contains(name.front()) &&
        name.find_first_of("\">\\", 1) == name.size() - 1 &&
        name.back() == (name.front() == '<' ? '>' : '"'))
      start.includes.push_back({name, line->text, static_cast<unsigned>(before.count('\n') + 1)});
    else if (!isHeader ||
             (line->after("pragma") != "once" &&
              (!start.guard.empty() || (start.guard = readGuard(*line, lines)).empty())))
      break;
  }
  return start;
}

std::optional<StringRef> findGuard(StringRef text) {
  Lines lines(text);
  std::optional<Line> line = lines.next();
  if (!line || line->after("pragma") == "once")
    return "";
  StringRef macro = readGuard(*line, lines);
  // A raw string could hide or show directives.
  if (macro.empty() || text.contains("R\""))
    return std::nullopt;
  unsigned depth = 1;
  while (depth > 0 && (line = lines.next())) {
    if (line->after("if") || line->after("ifdef") || line->after("ifndef"))
      ++depth;
    else if (line->after("endif"))
      --depth;
    else if (depth == 1 && (line->after("else") || line->after("elif") || line->after("elifdef") ||
                            line->after("elifndef")))
      return std::nullopt;
  }
  return depth == 0 && !lines.next() ? std::optional(macro) : std::nullopt;
}

} // namespace kerf
