#include "pause/Opening.h"

#include "support/Descriptors.h"
#include "support/Files.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

constexpr size_t deepest = 5;

static std::string folderOf(StringRef path) {
  return sys::path::has_parent_path(path) ? sys::path::parent_path(path).str() : ".";
}

SearchPath::SearchPath(ArrayRef<Flag> flags) {
  auto add = [&](std::vector<std::string> &folders, StringRef names) {
    for (const Flag &flag : flags)
      for (StringRef name : split(names, ' '))
        if (StringRef word = flag.spelling();
            word.consume_front(name) && (word.empty() || name == "-I"))
          folders.push_back((word.empty() ? flag.value() : word).str());
  };
  add(quoted, "-iquote");
  add(user, "-I");
  for (StringRef names :
       {"-isystem", "-cxx-isystem", "-internal-isystem -internal-externc-isystem", "-idirafter"})
    add(system, names);
  // clang ignores a user's folder that is a system's too.
  erase_if(user, [&](StringRef folder) {
    return any_of(system, [&](StringRef other) { return fs::equivalent(folder, other); });
  });
}

Opening::Opening(std::string source, std::string text, const SearchPath &searchPath)
    : files{{std::move(source), std::make_shared<std::string>(std::move(text))}},
      searchPath(&searchPath) {
  files.front().start = readStart(*files.front().text, /*isHeader=*/false);
}

std::optional<Opening::Next> Opening::next() const {
  const File &file = files.back();
  if (file.taken == file.start.includes.size())
    return std::nullopt;
  StringRef spelled = file.start.includes[file.taken].name, name = spelled.drop_front().drop_back();
  bool isQuoted = spelled.starts_with("\"");
  std::string home = folderOf(files.front().path), own = folderOf(file.path);
  if (sys::path::is_absolute(name))
    return Next{spelled.str(), name.str(), true};
  if (std::string beside = own + "/" + name.str(); isQuoted && hasContents(beside)) {
    if (own == home || sys::path::is_absolute(beside))
      return Next{own == home ? spelled.str() : '"' + beside + '"', beside, true};
    return std::nullopt;
  }
  if (isQuoted && hasContents(home + "/" + name.str()))
    return std::nullopt;
  for (const auto *folders : {&searchPath->quoted, &searchPath->user, &searchPath->system})
    for (const std::string &folder : *folders)
      if (std::string path = pathIn(folder, name);
          (isQuoted || folders != &searchPath->quoted) && hasContents(path))
        return Next{spelled.str(), path, folders != &searchPath->system};
  return std::nullopt;
}

/// What a system's header includes counts as the system's too, so only the user's are entered.
bool Opening::enter() {
  std::optional<Next> header = next();
  if (!header || !header->isUsers || files.size() > deepest)
    return false;
  ++files.back().taken;
  File &file =
      files.emplace_back(header->path, std::make_shared<std::string>(contentsOf(header->path)));
  file.start = readStart(*file.text, /*isHeader=*/true);
  file.includesBefore = taken.size();
  return true;
}

/// A wrapper will include the header again, which must then do nothing.
bool Opening::takeNext() {
  Next header = *next();
  std::string text = files.size() > 1 ? contentsOf(header.path) : "";
  std::optional<StringRef> guard = findGuard(text);
  if (!guard)
    return false;
  File &file = files.back();
  taken.push_back({header.name, header.path, guard->str(), files.size() - 1,
                   file.start.includes[file.taken++].line});
  return true;
}

Record Opening::nextNames() const {
  Record names;
  for (Opening inner = *this; std::optional<Next> header = inner.next();) {
    names.push_back(header->name);
    if (!inner.enter())
      break;
  }
  return names;
}

bool Opening::takeOne(StringRef name) {
  Opening inner = *this;
  for (std::optional<Next> header; !(header = inner.next()) || header->name != name;)
    if (!inner.enter())
      return false;
  if (!inner.takeNext())
    return false;
  *this = std::move(inner);
  return true;
}

bool Opening::take(ArrayRef<std::string> names) {
  return all_of(names, [&](StringRef name) { return takeOne(name); });
}

Record Opening::takeCommon(Opening other) {
  Record common;
  for (bool goesOn = true; goesOn;) {
    Record own = nextNames(), others = other.nextNames();
    auto name = std::ranges::find_first_of(own, others);
    goesOn = name != own.end() && other.takeOne(*name) && takeOne(*name);
    if (goesOn)
      common.push_back(*name);
  }
  return common;
}

std::string Opening::remainder() const {
  const File &source = files.front();
  std::string text = *source.text;
  for (const FileStart::Include &include :
       ArrayRef(source.start.includes).take_front(source.taken - (files.size() > 1)))
    std::fill_n(text.begin() + (include.directive.data() - source.text->data()),
                include.directive.size(), ' ');
  return text;
}

} // namespace kerf
