#pragma once

#include "settings/Settings.h"
#include "store/Http.h"
#include "store/Setback.h"
#include "store/Store.h"
#include "support/Threads.h"

#include <condition_variable>

namespace kerf {

/// Keeps records on an HTTP server, at URL/ac/DIGEST. It does nothing until it is first used.
class RemoteStore final : public Store {
public:
  RemoteStore(const Settings &settings, StoreLog &log);
  ~RemoteStore() override { finish(); }

  std::vector<std::optional<Record>> get(llvm::ArrayRef<std::string> digests) const override;
  /// Returns at once, and sends the record meanwhile.
  void put(llvm::StringRef digest, const Record &record) override;
  void finish() override;

  /// Returns true once `get` has stopped asking, so that what it lacks may still be on the server.
  bool hasFailed() const { return cannotRead; }
  /// Tells the user that the server has sent an entry that is of no use.
  void noteDamage() const;

private:
  struct Upload {
    std::string digest, packed;
  };

  Setback setback(llvm::StringRef kind) const;
  /// Records a setback. If it is new, the user is told `start`, the server, and `end`.
  void note(llvm::StringRef kind, llvm::StringRef start, const llvm::Twine &end) const;
  void ask(llvm::MutableArrayRef<Exchange> batch) const;
  void sendQueue();
  void send(std::vector<Upload> uploads);

  const HttpOptions options;
  const bool isReadOnly;
  const std::string cacheFolder;
  StoreLog &log;
  mutable std::atomic<bool> cannotRead = false;

  mutable std::mutex mutex;
  /// Each thread that asks takes one of these, or makes one.
  mutable llvm::SmallVector<std::unique_ptr<HttpClient>> idleClients;
  std::vector<Upload> queue;
  uint64_t queuedBytes = 0;
  bool isSending = false;
  std::condition_variable hasSent;
  std::atomic<bool> isOverdue = false;
  /// Only the thread that sends uses these two.
  HttpClient uploader;
  bool cannotWrite = false;
  std::optional<Thread> sender;
};

/// A step's messages may have the notes of a drop-in within it, which a hit must not repeat.
std::string withoutNotesOnServer(llvm::StringRef messages);

/// Reads from the server, and unless it is read-only, writes a small entry and reads it back. If
/// that works, commands use the server again at once. An error shows no secret.
Error tryRemote(const Settings &settings);

} // namespace kerf
