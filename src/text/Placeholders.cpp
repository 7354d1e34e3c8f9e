#include "text/Placeholders.h"

#include "text/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {
namespace {

/// An id has up to 16 hexadecimal digits. A string table may keep a name as the end of a longer
/// one, but no name starts with a digit.
constexpr StringLiteral anyUnit = "7305128946021873";
constexpr StringLiteral checksumField = "CSK_MD5, checksum: \"", checksumStart = "kerf.md5";
constexpr size_t checksumBytes = 16;

void replaceAll(std::string &text, StringRef old, StringRef replacement) {
  if (!old.empty() && StringRef(text).contains(old))
    text = join(split(text, old), replacement);
}

/// Calls `visit` with the place after each `mark` that has at least `room` bytes after it.
void forEachAfter(StringRef text, StringRef mark, size_t room, function_ref<void(size_t)> visit) {
  for (size_t at = text.find(mark); at != StringRef::npos; at = text.find(mark, at)) {
    at += mark.size();
    if (at + room <= text.size())
      visit(at);
  }
}

std::string folderField(StringRef folder) { return "directory: " + spellString(folder); }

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

} // namespace

/// A placeholder depends on the file's name, since a line table tells files apart by both.
void Placeholders::replaceChecksums(std::string &text) {
  forEachAfter(text, checksumField, 2 * checksumBytes, [&](size_t at) {
    StringRef node = StringRef(text).take_front(at).rsplit('\n').second.split(" = ").second;
    std::string checksum;
    if (!node.starts_with("!DIFile(") ||
        !tryGetFromHex(StringRef(text).substr(at, 2 * checksumBytes), checksum))
      return;
    uint64_t hash = xxh3_64bits(node);
    std::string placeholder =
        checksumStart.str() + std::string(reinterpret_cast<const char *>(&hash), sizeof hash);
    if (checksums.try_emplace(placeholder, checksum).first->second == checksum)
      copy(toHex(placeholder, /*LowerCase=*/true), text.data() + at);
  });
}

Placeholders Placeholders::insert(std::string &text, const Whereabouts &whereabouts) {
  Placeholders made;
  // The id is spelled as in clang's `ASTContext::getCUIDHash`. With relocatable code, it also ends
  // the names of the local kernels and variables that the host uses.
  std::string id = utohexstr(MD5Hash(whereabouts.unitId), /*LowerCase=*/true);
  for (StringRef stem : {"__hip_cuid_", ".static.", ".intern."}) {
    made.names.emplace_back((stem + anyUnit).str(), stem.str() + id);
    replaceAll(text, made.names.back().second, made.names.back().first);
    if (!whereabouts.endsInText)
      break;
  }

  // In an object the folder is written over its placeholder, which therefore has room for it.
  made.folder = {"/kerf.folder.", whereabouts.folder.str()};
  made.folder.first.resize(alignTo(whereabouts.folder.size() + 1, 256), '0');
  if (!whereabouts.folder.empty())
    replaceAll(text, folderField(made.folder.second), folderField(made.folder.first));
  made.replaceChecksums(text);
  sortUsedByHost(text);
  return made;
}

void Placeholders::restoreInText(std::string &text) const {
  for (const auto &[placeholder, name] : names)
    replaceAll(text, placeholder, name);
  replaceAll(text, folderField(folder.first), folderField(folder.second));
  forEachAfter(text, checksumField, 2 * checksumBytes, [&](size_t at) {
    std::string placeholder;
    if (tryGetFromHex(StringRef(text).substr(at, 2 * checksumBytes), placeholder) &&
        checksums.contains(placeholder))
      copy(toHex(checksums.at(placeholder), /*LowerCase=*/true), text.data() + at);
  });
}

void Placeholders::restoreInObject(std::string &object) const {
  // Each of these ends a string of a string table, so zeros can fill the room that is left.
  for (auto [placeholder, value] : {names.front(), folder}) {
    value.resize(placeholder.size(), '\0');
    replaceAll(object, placeholder + '\0', value + '\0');
  }
  forEachAfter(object, checksumStart, checksumBytes - checksumStart.size(), [&](size_t at) {
    at -= checksumStart.size();
    if (auto found = checksums.find(StringRef(object).substr(at, checksumBytes));
        found != checksums.end())
      copy(found->second, object.data() + at);
  });
}

} // namespace kerf
