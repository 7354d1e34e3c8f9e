#pragma once

#include "store/Folder.h"
#include "store/Store.h"
#include "support/Error.h"
#include "support/Journal.h"
#include "support/Record.h"

#include <atomic>

namespace kerf {

/// A folder that any number of threads, processes and machines may share.
class FolderStore final : public Store {
public:
  FolderStore(std::string folder, const Journal &journal)
      : folder(std::move(folder)), journal(journal) {}

  std::vector<std::optional<Record>> get(llvm::ArrayRef<std::string> digests) const override;
  void put(llvm::StringRef digest, const Record &record) override;

  /// If anything was stored, evicts the least recently used entries until `limit` is met.
  void trim(uint64_t limit);
  /// Removes kerf's entries, and nothing else in the folder.
  Error clear() const;

  const std::string folder;

private:
  std::optional<Record> read(llvm::StringRef digest) const;
  std::string pathOf(llvm::StringRef digest) const {
    return (folder + "/" + entryPrefix + digest).str();
  }

  Journal journal;
  std::atomic<uint64_t> entriesStored = 0, bytesStored = 0;
};

} // namespace kerf
