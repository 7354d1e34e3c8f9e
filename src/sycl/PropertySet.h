// A `.prop` file has named sets of keys, and each key has a number or some bytes:
//
//   [SYCL/device requirements]
//   aspects=2|gAAAAAAAAAgBAAAA
//   reqd_sub_group_size=1|16

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace kerf::sycl {

/// One set of properties. Its keys stay in the order in which they were first set.
class PropertySet {
public:
  void setNumber(const llvm::Twine &key, uint32_t value);
  void setBytes(const llvm::Twine &key, llvm::StringRef bytes);
  void setBits(const llvm::Twine &key, llvm::ArrayRef<bool> bits);

  /// Stores each value as a little-endian `Word`.
  template <class Word, class Range = std::initializer_list<Word>>
  void setArray(const llvm::Twine &key, const Range &values) {
    std::string bytes;
    for (auto value : values)
      for (size_t byte = 0; byte < sizeof(Word); ++byte)
        bytes += static_cast<char>(static_cast<Word>(value) >> 8 * byte);
    setBytes(key, bytes);
  }

  bool empty() const { return values.empty(); }
  void print(llvm::StringRef name, llvm::raw_ostream &stream) const;

private:
  void setEncoded(const llvm::Twine &key, uint64_t bits, llvm::StringRef bytes);

  llvm::MapVector<std::string, std::string, llvm::StringMap<unsigned>> values;
};

} // namespace kerf::sycl
