// A placeholder must be the same in every checkout, and stay so through edits. So it is a hash of
// what does not move, such as a file's last name, and of its rank among those that have the same.

#include "text/Whereabouts.h"

#include "text/Edits.h"
#include "text/Regions.h"
#include "text/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral checksumField = "CSK_MD5, checksum: \"", checksumStart = "kerf.md5";
constexpr size_t checksumBytes = 16;

/// Up to LLVM 18, clang lists what the host uses in the order of its own pointers, which differs
/// from run to run. The list only keeps its entries alive.
void sortUsedByHost(std::string &text) {
  StringRef line =
      StringRef(text).split("\n@__clang_gpu_used_external = ").second.split('\n').first;
  SmallVector<Token, 32> tokens = tokenize(line);
  if (tokens.empty() || tokens.back().text != "]")
    return;
  Tokens list = inside(lastItem(tokens));
  std::vector<StringRef> entries;
  append_range(entries, map_range(splitAtCommas(list), textOf));
  llvm::sort(entries);
  if (StringRef old = textOf(list); !old.empty())
    text.replace(old.data() - text.data(), old.size(), join(entries, ", "));
}

/// A placeholder depends on the file's name, since a line table tells files apart by both.
void hideChecksums(std::string &text, Masks &inText, Masks &inObject) {
  // Files with the same contents share a placeholder, so that a value tells its placeholder too.
  StringMap<std::string> placeholders;
  for (size_t at = 0; (at = text.find(checksumField, at)) != std::string::npos;) {
    at += checksumField.size();
    StringRef node = StringRef(text).take_front(at).rsplit('\n').second.split(" = ").second;
    std::string digits = text.substr(at, 2 * checksumBytes), checksum;
    if (!node.starts_with("!DIFile(") || !tryGetFromHex(digits, checksum) ||
        checksum.size() != checksumBytes)
      continue;
    uint64_t hash = xxh3_64bits(node);
    std::string placeholder =
        placeholders
            .try_emplace(digits,
                         checksumStart.str() +
                             std::string(reinterpret_cast<const char *>(&hash), sizeof hash))
            .first->second;
    std::string spelled = toHex(placeholder, /*LowerCase=*/true);
    if (inText.add(spelled, digits)) {
      inObject.add(placeholder, checksum);
      copy(spelled, text.data() + at);
    }
  }
}

/// Calls `visit` with what follows each `mark` in `text`.
void forEachAfter(StringRef text, StringRef mark, function_ref<void(StringRef)> visit) {
  for (size_t at = 0; (at = text.find(mark, at)) != StringRef::npos;)
    visit(text.substr(at += mark.size()));
}

/// Returns the contents of the string that follows `start`, still escaped.
StringRef stringAfter(StringRef line, StringRef start) {
  return line.split(start).second.split('"').first;
}

std::string bytesOf(StringRef escaped) {
  return unescape({Token::Kind::String, ("\"" + escaped + "\"").str()});
}

class Hider {
public:
  Hider(StringRef text, HiddenWhereabouts &hidden) : text(text), hidden(hidden) {}

  void hideSourceName();
  void hideIds(bool inDebugInfo);
  void hideRegions();
  void hideInodes();
  void hideFiles();
  void hidePathsInNames();
  void hideFolder(StringRef folder);

  std::vector<Edit> edits;

private:
  /// A path in the text, which may have several parts.
  struct Path {
    /// The names are those of the whole path, from its last to its first.
    std::vector<std::string> names;
    StringRef file, folder;

    auto operator<=>(const Path &other) const {
      return std::tuple(names, file.str(), folder.str()) <=>
             std::tuple(other.names, other.file.str(), other.folder.str());
    }
  };

  std::string hide(const Twine &identity, StringRef spelled, StringRef inObject);
  bool isOnlyRegistered(StringRef global);
  void hideId(StringRef id, bool inDebugInfo);
  void hideInTable(StringRef numbers, const Twine &identity);
  void forEachRanked(std::vector<Path> paths,
                     function_ref<void(const Path &, const std::string &)> visit);

  StringRef text;
  HiddenWhereabouts &hidden;
  /// This has for each start of a name the ids that have followed it.
  StringMap<SmallVector<StringRef, 1>> ids;
  /// These are the numbers of unnamed globals.
  std::optional<StringSet<>> usedOtherwise;
};

/// The placeholder's digits are decimal. A string table may keep a name as the end of a longer one,
/// but no name starts with a digit.
std::string Hider::hide(const Twine &identity, StringRef spelled, StringRef inObject) {
  constexpr uint64_t numbers = 1'000'000'000'000'000'000;
  std::string placeholder =
      formatv("{0}{1}", placeholderStart, numbers + xxh3_64bits(identity.str()) % (8 * numbers));
  if (!hidden.inText.add(placeholder, spelled))
    return spelled.str();
  hidden.inMessages.add(placeholder, bytesOf(spelled));
  hidden.inTables.add(placeholder, inObject);
  return placeholder;
}

/// An object has only the last name of its source, and bitcode gets its own in the end.
void Hider::hideSourceName() {
  StringRef start = text;
  if (start.starts_with("; ModuleID = ")) {
    edits.push_back({start.take_until([](char letter) { return letter == '\n'; }), "; ModuleID"});
    start = start.split('\n').second;
  }
  if (constexpr StringLiteral field = "source_filename = \""; start.starts_with(field)) {
    StringRef path = stringAfter(start, field);
    edits.push_back({path, sys::path::filename(path).str()});
  }
}

/// Returns whether `global` has no name, and only calls that register device symbols use it.
bool Hider::isOnlyRegistered(StringRef global) {
  if (!usedOtherwise) {
    usedOtherwise.emplace();
    for (StringRef line : split(text, '\n'))
      if (!line.contains(" @__hipRegister"))
        forEachAfter(line.drop_front(!line.empty()), "@",
                     [&](StringRef rest) { usedOtherwise->insert(rest.take_while(isDigit)); });
  }
  return global.consume_front("@") && all_of(global, isDigit) && !usedOtherwise->contains(global);
}

void Hider::hideId(StringRef id, bool inDebugInfo) {
  StringRef before(text.begin(), id.begin() - text.begin());
  auto isOfName = [](char letter) { return isAlnum(letter) || letter == '_' || letter == '.'; };
  StringRef stem = before.take_back(std::find_if_not(before.rbegin(), before.rend(), isOfName) -
                                    before.rbegin());
  before = before.drop_back(stem.size());
  // Code may compute with a string of its own, but not with one that registers a kernel's name.
  StringRef line = before.substr(before.rfind('\n') + 1);
  bool isInArray = line.contains(" c\"");
  StringRef length = line.rsplit(" x i8] c\"").first.rsplit('[').second;
  uint64_t bytes = 0;
  if (isInArray &&
      !((line.starts_with("@.offloading.") || isOnlyRegistered(line.split(' ').first)) &&
        StringRef(id.end()).starts_with("\\00\"") && to_integer(length, bytes, 10)))
    return;
  if (!inDebugInfo && !stem.starts_with("__hip_"))
    return;

  SmallVector<StringRef, 1> &known = ids[stem];
  size_t rank = find(known, id) - known.begin();
  if (rank == known.size())
    known.push_back(id);
  std::string placeholder = hide(stem + " " + Twine(rank), id, id);
  edits.push_back({id, placeholder});
  if (isInArray) {
    size_t added = placeholder.size() - id.size();
    edits.push_back({length, utostr(bytes + added)});
    hidden.inBytes.add(placeholder, id.str() + std::string(added, '\0'));
  }
}

/// An id is a hash in hexadecimal, without its leading zeros. It ends the names of a source's
/// handles, and with relocatable code those of the local kernels and variables that the host uses.
void Hider::hideIds(bool inDebugInfo) {
  auto visit = [&](StringRef rest) {
    StringRef id = rest.take_while([](char letter) { return isAlnum(letter) || letter == '_'; });
    if (id.size() >= 10 && id.size() <= 16 && all_of(id, isHexDigit))
      hideId(id, inDebugInfo);
  };
  forEachAfter(text, "__hip_", [&](StringRef rest) {
    if (rest.consume_front("cuid_") || rest.consume_front("fatbin_") ||
        rest.consume_front("gpubin_handle_"))
      visit(rest);
  });
  forEachAfter(text, ".intern.", visit);
  forEachAfter(text, ".static.", visit);
}

/// No pass reads the table of regions, so a string can stand for its numbers.
void Hider::hideInTable(StringRef numbers, const Twine &identity) {
  if (std::string node = "!\"" + utostr(xxh3_64bits(identity.str())) + "\"";
      hidden.inText.add(node, numbers))
    edits.push_back({numbers, node});
}

/// With debug info, the front end and the optimizer put the names of regions into strings whose
/// lengths the code knows. So a file's placeholder is as long as its numbers, and lines stay.
void Hider::hideInodes() {
  std::vector<Region> regions = findRegions(text);
  std::ranges::stable_sort(regions, {}, &Region::function);
  StringMap<std::string> placeholders;
  for (const Region &region : regions) {
    std::string file = region.file(), start = regionNameStart.str() + file + "_";
    auto [known, isNew] = placeholders.try_emplace(file);
    std::string &placeholder = known->second, rank = utostr(placeholders.size());
    if (isNew && rank.size() + 2 < file.size()) {
      placeholder = regionNameStart.str() + "k_" + std::string(file.size() - 2 - rank.size(), 'z') +
                    rank + "_";
      for (Masks *masks : {&hidden.inText, &hidden.inMessages, &hidden.inBytes})
        masks->add(placeholder, start);
      forEachAfter(text, start, [&](StringRef rest) {
        edits.push_back({{rest.begin() - start.size(), start.size()}, placeholder});
      });
    }
    hideInTable(region.fileInTable, placeholder.empty() ? start : placeholder);
  }
}

/// A region is known by its function, and by its rank there.
void Hider::hideRegions() {
  std::vector<Region> regions = findRegions(text);
  std::ranges::stable_sort(regions, {}, &Region::line);
  StringMap<unsigned> counts;
  StringMap<std::string> names;
  for (const Region &region : regions) {
    auto [name, isNew] = names.try_emplace(region.name());
    std::string identity = (region.function + " " + Twine(counts[region.function] += isNew)).str();
    if (isNew)
      name->second = (regionNameStart + hide("file of " + identity, region.file(), region.file()) +
                      "_" + region.function + "_l" +
                      hide("line of " + identity, utostr(region.line), utostr(region.line)))
                         .str();
    hideInTable(region.fileInTable, "file of " + identity);
    hideInTable(region.lineInTable, "line of " + identity);
  }

  forEachAfter(regions.empty() ? "" : text, regionNameStart, [&](StringRef rest) {
    StringRef word(rest.begin() - regionNameStart.size(),
                   regionNameStart.size() + rest.find_first_of("\"; ,()\n"));
    auto known = names.end();
    for (size_t at = word.size();
         known == names.end() && (at = word.rfind('l', at)) != StringRef::npos;)
      known = names.find(word.take_front(word.find_if_not(isDigit, at + 1)));
    if (known == names.end())
      return;
    StringRef name = word.take_front(known->first().size());
    StringRef line = text.take_front(name.begin() - text.begin()).rsplit('\n').second;
    if (line.contains(" c\"")) {
      // Only the string by which the host registers the kernel may grow.
      StringRef length = line.rsplit(" x i8] c\"").first.rsplit('[').second;
      uint64_t bytes = 0;
      if (!line.starts_with("@.offloading.") || !to_integer(length, bytes, 10))
        return;
      size_t added = known->second.size() - name.size();
      std::string ending = word.substr(name.size()).split('\\').first.str() + '\0';
      edits.push_back({length, utostr(bytes + added)});
      hidden.inBytes.add(bytesOf(known->second) + ending,
                         bytesOf(name) + ending + std::string(added, '\0'));
    }
    edits.push_back({name, known->second});
  });
}

/// Paths are ranked from their ends, where two checkouts agree.
void Hider::forEachRanked(std::vector<Path> paths,
                          function_ref<void(const Path &, const std::string &)> visit) {
  for (Path &path : paths) {
    std::string whole =
        (path.file.starts_with("/") ? "" : path.folder + "/").concat(path.file).str();
    SmallString<128> plain(whole);
    sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
    for (StringRef name : make_range(sys::path::rbegin(plain), sys::path::rend(plain)))
      path.names.push_back(name.str());
  }
  std::ranges::stable_sort(paths, std::less());
  size_t rank = 0;
  for (auto [place, path] : enumerate(paths)) {
    if (const Path *last = place ? &paths[place - 1] : nullptr; last && *last < path)
      rank = last->names.front() == path.names.front() ? rank + 1 : 0;
    visit(path, path.names.front() + " " + utostr(rank));
  }
}

/// How clang divides a path into a folder and a name depends on the build's folder. So each file
/// gets a placeholder for both. One that is relative as a whole is the same everywhere.
void Hider::hideFiles() {
  StringSet<> ofUnits;
  forEachAfter(text, "distinct !DICompileUnit(", [&](StringRef rest) {
    ofUnits.insert(rest.split("file: ").second.split(',').first);
  });
  std::vector<Path> paths;
  forEachAfter(text, " = !DIFile(", [&](StringRef rest) {
    StringRef node = rest.split('\n').first;
    Path path{{}, stringAfter(node, "filename: \""), stringAfter(node, "directory: \"")};
    // Relative paths start from a unit's folder, so a unit that has none must not get one.
    StringRef number =
        text.take_front(rest.begin() - text.begin()).rsplit('\n').second.split(' ').first;
    if (path.folder.empty() && ofUnits.contains(number))
      return;
    if (node.contains("directory: \"") && !path.file.empty() &&
        (path.folder.empty() ? path.file : path.folder).starts_with("/"))
      paths.push_back(path);
  });
  forEachRanked(std::move(paths), [&](const Path &path, const std::string &identity) {
    std::string file = bytesOf(path.file), folder = bytesOf(path.folder);
    // The assembler would have found the folder itself.
    if (folder.empty()) {
      folder = sys::path::parent_path(file);
      file = sys::path::filename(file).str();
    }
    edits.push_back({path.file, hide("file " + identity, path.file, file)});
    edits.push_back({path.folder, hide("folder " + identity, path.folder, folder)});
  });
}

/// A template's name may have an argument such as `(lambda at /src/a.hip:10:5)`.
void Hider::hidePathsInNames() {
  std::vector<Path> paths;
  forEachAfter(text.substr(text.find("\n!0 = ")), "name: \"", [&](StringRef rest) {
    if (StringRef(text.begin(), rest.begin() - text.begin()).ends_with("filename: \""))
      return;
    forEachAfter(rest.split('"').first, " at ", [&](StringRef place) {
      if (StringRef file = place.split(':').first; file.contains('/') && !file.contains(" at "))
        paths.push_back({{}, file});
    });
  });
  forEachRanked(std::move(paths), [&](const Path &path, const std::string &identity) {
    edits.push_back({path.file, hide("path " + identity, path.file, bytesOf(path.file))});
  });
}

void Hider::hideFolder(StringRef folder) {
  std::string spelled = spellString(folder);
  StringRef inner = StringRef(spelled).drop_front().drop_back();
  forEachAfter(text, "directory: " + spelled, [&](StringRef rest) {
    edits.push_back(
        {{rest.begin() - inner.size() - 1, inner.size()}, hide("folder", inner, folder)});
  });
}

} // namespace

HiddenWhereabouts hideWhereabouts(std::string &text, const Whereabouts &whereabouts) {
  HiddenWhereabouts hidden;
  sortUsedByHost(text);
  // Before DWARF 5 a line table holds its paths itself, and a table of names has their hashes.
  StringRef view = text;
  size_t units = view.count("distinct !DICompileUnit(");
  bool hasOnlyReferences =
      whereabouts.endsInText || !units ||
      (view.contains("!\"Dwarf Version\", i32 5}") && view.count("nameTableKind: None") == units);
  Hider hider(text, hidden);
  hider.hideSourceName();
  hider.hideIds(/*inDebugInfo=*/hasOnlyReferences);
  if (hasOnlyReferences)
    units ? hider.hideInodes() : hider.hideRegions();
  if (units && hasOnlyReferences) {
    hider.hideFiles();
    hider.hidePathsInNames();
  } else if (!whereabouts.folder.empty()) {
    hider.hideFolder(whereabouts.folder);
  }
  text = applyEdits(text, std::move(hider.edits));
  if (whereabouts.hidesChecksums)
    hideChecksums(text, hidden.inText, hidden.inBytes);
  return hidden;
}

Masks hideChecksums(std::string &text) {
  Masks inText, inObject;
  hideChecksums(text, inText, inObject);
  return inObject;
}

} // namespace kerf
