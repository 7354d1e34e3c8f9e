#include "index/Program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace kerf {

/// A placeholder has 16 bytes: these, and its number.
constexpr StringLiteral checksumMark = "kerf.sum.no.";

std::optional<std::string> Renaming::hideChecksum(StringRef digits) {
  std::string checksum, placeholder = checksumMark.str() + "....";
  if (!tryGetFromHex(digits, checksum) || checksum.size() != placeholder.size())
    return std::nullopt;
  // A line table tells files apart by their checksums too, so equal ones must stay equal.
  auto known = find(checksums, checksum);
  support::endian::write32le(&placeholder[checksumMark.size()], known - checksums.begin());
  if (known == checksums.end())
    checksums.push_back(std::move(checksum));
  return toHex(placeholder, /*LowerCase=*/true);
}

void Renaming::restoreChecksums(MutableArrayRef<char> lineTable) const {
  StringRef bytes(lineTable.data(), lineTable.size());
  constexpr size_t length = checksumMark.size() + sizeof(uint32_t);
  for (size_t at = 0; (at = bytes.find(checksumMark, at)) != StringRef::npos; at += length)
    if (at + length <= bytes.size())
      if (uint32_t number = support::endian::read32le(&lineTable[at + checksumMark.size()]);
          number < checksums.size())
        copy(checksums[number], &lineTable[at]);
}

StringRef Renaming::programName(StringRef name) const {
  auto found = programNames.find(name);
  return found == programNames.end() ? name : found->second;
}

DenseMap<StringRef, StringRef> Renaming::ownNames() const {
  DenseMap<StringRef, StringRef> names;
  for (const auto &[own, programs] : programNames)
    names[programs] = own;
  return names;
}

std::string Renaming::withProgramNames(StringRef message) const {
  SmallVector<StringRef> stretches(split(message, '\''));
  for (size_t quoted = 1; quoted < stretches.size(); quoted += 2)
    stretches[quoted] = programName(stretches[quoted]);
  return join(stretches, "'");
}

} // namespace kerf
