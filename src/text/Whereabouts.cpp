#include "text/Whereabouts.h"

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

} // namespace

HiddenWhereabouts hideWhereabouts(std::string &text, const Whereabouts &whereabouts) {
  Masks inText, inObject;
  // In an object each of these ends a string of a table, so zeros can fill the room that is left.
  auto addToObject = [&](const std::string &placeholder, std::string value) {
    value.resize(placeholder.size() + 1, '\0');
    inObject.add(placeholder + '\0', value);
  };

  // The id is spelled as in clang's `ASTContext::getCUIDHash`. With relocatable code, it also ends
  // the names of the local kernels and variables that the host uses.
  std::string id = utohexstr(MD5Hash(whereabouts.unitId), /*LowerCase=*/true);
  for (StringRef stem : {"__hip_cuid_", ".static.", ".intern."}) {
    if (whereabouts.unitId.empty())
      break;
    inText.add((stem + anyUnit).str(), stem.str() + id);
    addToObject((stem + anyUnit).str(), stem.str() + id);
    if (!whereabouts.endsInText)
      break;
  }
  if (!whereabouts.folder.empty()) {
    std::string folder = "/kerf.folder.";
    folder.resize(alignTo(whereabouts.folder.size() + 1, 256), '0');
    inText.add(folderField(folder), folderField(whereabouts.folder));
    addToObject(folder, whereabouts.folder.str());
  }
  inText.hide(text);

  hideChecksums(text, inText, inObject);
  sortUsedByHost(text);
  return {inText, whereabouts.endsInText ? inText : inObject};
}

} // namespace kerf
