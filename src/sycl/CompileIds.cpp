#include "sycl/CompileIds.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf::sycl {

constexpr StringLiteral idStart = "uid";
constexpr size_t idSize = 19;

void findCompileIds(StringRef bytes, std::vector<std::string> &ids) {
  for (size_t at = 0; (at = bytes.find(idStart, at)) != StringRef::npos; ++at)
    if (StringRef id = bytes.substr(at, idSize);
        id.size() == idSize && all_of(id.drop_front(idStart.size()), isHexDigit) &&
        !is_contained(ids, id))
      ids.push_back(id.str());
}

Masks maskCompileIds(ArrayRef<std::string> ids, StringRef start) {
  Masks masks;
  for (auto [number, id] : enumerate(ids))
    masks.add(start.str() + utohexstr(number, /*LowerCase=*/true, idSize - start.size()), id);
  return masks;
}

} // namespace kerf::sycl
