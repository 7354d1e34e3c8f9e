#pragma once

#include "pause/Protocol.h"
#include "settings/Settings.h"
#include "store/Lookups.h"
#include "support/ControlGroups.h"
#include "support/Record.h"

namespace kerf {

/// A header for which a front end has got a padded text.
struct HeaderState {
  /// The path is empty if there is none. The inode is the one that the lookups have.
  std::string path, inode;
  /// This is the start of the text, the size of the whole, and the place of its stop.
  std::string visible;
  uint64_t size = 0, stop = 0;
};

/// What a paused front end has seen.
struct PausedState {
  std::string socket;
  /// This is the start of the text that it takes for its source, and the size of the whole.
  std::string visible;
  uint64_t size = 0;
  /// If the text starts with includes that several sources share, these are they.
  std::optional<Record> includes;
  /// This is the source whose leading lines are part of `visible`, if any are.
  std::string source;
  /// It has taken this checksum of the text that it started with.
  std::string checksum;
  /// It has read this before any header: OpenMP's table of regions, or SYCL's integration header.
  std::string prologue;
  HeaderState header;
  std::string messages;
  std::vector<Lookup> lookups;
  uint64_t memory = 0;
};

/// The paused front ends of one user and one cache. Each has a socket and a file of state in a
/// folder of /dev/shm that no other user can enter.
class Registry {
public:
  /// The error says why nothing can be paused here.
  static Expected<Registry> open(const Settings &settings);
  /// Returns nothing, and creates nothing, if the cache has never had a paused process.
  static std::optional<Registry> openIfUsed(const Settings &settings);

  /// A family is a digest of all that a process's command and surroundings must have in common
  /// with a run that it serves. Those that have read more come first.
  std::vector<PausedState> find(llvm::ArrayRef<std::string> families) const;
  std::string newSocket(llvm::StringRef family) const;
  /// Keeps a process, and ends those that were used longest ago until all fit in the budget.
  void add(const PausedState &state) const;
  void noteUse(const PausedState &state) const;
  void remove(const std::string &socket) const;
  /// Returns the bytes of each process that is alive.
  std::vector<uint64_t> measure() const;
  /// Ends all processes, and waits for them.
  void removeAll() const;
  /// Tells a process when it is to end by itself.
  void setLimits(pause::Request &request) const;

  uint64_t budget = 0;

private:
  std::vector<std::string> sockets() const;

  std::string folder, anchor;
  /// The names of this cache's files start with this.
  std::string prefix;
  uint64_t idleSeconds = 0, machineMemory = 0;
  MemoryLimit limit;
};

template <size_t size> void setText(char (&field)[size], const llvm::Twine &text) {
  text.str().copy(field, size - 1);
}

/// Returns a descriptor that is connected to a paused process of this user's, or -1.
int connectTo(const std::string &socket);
/// Hashes all that a process inherits and a fork cannot change: the boot, the namespaces, the root,
/// the control groups, the limits and the privileges.
std::string describeSurroundings();

} // namespace kerf
