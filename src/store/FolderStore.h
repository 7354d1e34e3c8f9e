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
  /// Failures are kept in `log`, unless that is null.
  FolderStore(std::string folder, const Journal &journal, StoreLog *log = nullptr)
      : folder(std::move(folder)), journal(journal), log(log) {}

  std::vector<std::optional<Record>> get(llvm::ArrayRef<std::string> digests) const override;
  void put(llvm::StringRef digest, const Record &record) override;

  /// If anything was stored, evicts the least recently used entries until `limit` is met.
  void trim(uint64_t limit);
  /// Removes kerf's entries, and nothing else in the folder.
  Error clear() const;

  const std::string folder;

private:
  std::optional<Record> read(llvm::StringRef digest) const;
  std::error_code write(llvm::StringRef digest, llvm::StringRef payload);
  std::string pathOf(llvm::StringRef digest) const {
    return (folder + "/" + entryPrefix + digest).str();
  }

  Journal journal;
  StoreLog *log;
  std::atomic<uint64_t> entriesStored = 0, bytesStored = 0;
};

} // namespace kerf
