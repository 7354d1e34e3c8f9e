#pragma once

#include "support/Record.h"

namespace kerf {

/// Keeps records by the digests of their keys. Any thread may use a store. It never fails a build:
/// a record that cannot be read is a miss, and one that cannot be written is dropped.
class Store {
public:
  virtual ~Store() = default;

  virtual std::vector<std::optional<Record>> get(llvm::ArrayRef<std::string> digests) const = 0;
  virtual void put(llvm::StringRef digest, const Record &record) = 0;
};

} // namespace kerf
