#include "pause/Padding.h"

#include "pause/Directives.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {

static uint64_t pageSize() { return ::sysconf(_SC_PAGESIZE); }

/// The library needs these pages to tell when the end of the text is read.
static uint64_t leastPadding() { return 4 * pageSize(); }

StringRef findObstacleToPadding(StringRef text) {
  if (text.rtrim().ends_with("\\") || text.rtrim().ends_with("?\?/"))
    return "the source's last line is continued";
  if (mentions(text, "embed", "#"))
    return "the source may embed itself";
  if (comparesTimes(text))
    return "the source compares the times of files";
  return "";
}

/// LLVM maps no file whose size is a multiple of the page's.
uint64_t paddedSize(uint64_t length, uint64_t least) {
  return alignTo(std::max(2 * length, least) + leastPadding(), pageSize()) + 1;
}

bool pad(std::string &text, uint64_t size) {
  if (text.size() + leastPadding() > size)
    return false;
  // A text without a last line break stays without one, for the sake of the warning.
  char last = text.empty() || text.ends_with("\n") ? '\n' : ' ';
  text.resize(size, ' ');
  text.back() = last;
  return true;
}

void appendPages(std::string &text, StringRef lines) {
  text.append(alignTo(lines.size(), pageSize()) - lines.size(), ' ') += lines;
}

bool mayShowPadding(StringRef messages, StringRef path, StringRef contents) {
  return messages.contains(
      (sys::path::filename(path) + ":" +
       (contents.ends_with("\n") ? utostr(contents.count('\n') + 1) + ":" : ""))
          .str());
}

std::string checksumOf(StringRef text) {
  return toHex(MD5::hash(arrayRefFromStringRef(text)), /*LowerCase=*/true);
}

std::optional<PaddedHeader> PaddedHeader::read(const HeaderState &old, Observer &observer) {
  PaddedHeader header{observer.look(Lookup::ofFile(old.path)), contentsOf(old.path)};
  header.text = header.contents;
  header.stop = old.size ? old.stop : lengthOfLeadingLines(header.contents);
  // A device library is read like a header, and has zeros.
  if (header.sight.answer != answerForFile(header.contents) ||
      StringRef(header.text).contains('\0') || !findObstacleToPadding(header.contents).empty() ||
      !pad(header.text, old.size ? old.size : paddedSize(header.text.size())) ||
      !header.text.starts_with(old.visible))
    return std::nullopt;
  return header;
}

void PaddedHeader::refresh(PausedState &state, Observer &observer) const {
  for (Lookup &lookup : state.lookups)
    if (lookup.inode == state.header.inode && observer.look(lookup.question).inode == sight.inode)
      lookup = {lookup.question, sight.answer, sight.inode};
}

} // namespace kerf
