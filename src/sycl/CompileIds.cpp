#include "sycl/CompileIds.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf::sycl {

constexpr StringLiteral idStart = "uid", placeholderStart = "uid#";
constexpr size_t idSize = 19;

static std::string placeholder(size_t number) {
  return placeholderStart.str() +
         utohexstr(number, /*LowerCase=*/true, idSize - placeholderStart.size());
}

std::vector<std::string> hideCompileIds(std::string &bytes, std::vector<std::string> known) {
  for (size_t at = 0; (at = bytes.find(idStart, at)) != std::string::npos; ++at) {
    StringRef id = StringRef(bytes).substr(at, idSize);
    if (id.size() < idSize || !all_of(id.drop_front(idStart.size()), isHexDigit))
      continue;
    size_t number = find(known, id) - known.begin();
    if (number == known.size())
      known.push_back(id.str());
    bytes.replace(at, idSize, placeholder(number));
  }
  return known;
}

size_t countHiddenIds(StringRef bytes) { return bytes.count(placeholderStart); }

void hideKnownIds(std::string &bytes, ArrayRef<std::string> ids) {
  for (auto [number, id] : enumerate(ids))
    for (size_t at = 0; (at = bytes.find(id, at)) != std::string::npos;)
      bytes.replace(at, idSize, placeholder(number));
}

void restoreCompileIds(std::string &bytes, ArrayRef<std::string> ids) {
  for (size_t at = 0; (at = bytes.find(placeholderStart, at)) != std::string::npos; ++at) {
    StringRef digits = StringRef(bytes).substr(at, idSize).drop_front(placeholderStart.size());
    if (size_t number = 0; to_integer(digits, number, 16) && number < ids.size())
      bytes.replace(at, idSize, ids[number]);
  }
}

} // namespace kerf::sycl
