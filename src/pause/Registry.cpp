// A process has the socket FOLDER/CACHE-FAMILY-RANDOM, and its state beside that. CACHE comes from
// the name of a file in the cache, which is drawn once. So a cache that is removed takes
// its processes with it.

#include "pause/Registry.h"

#include "store/Folder.h"
#include "store/Key.h"
#include "support/Files.h"
#include "support/Path.h"
#include "support/Words.h"

#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

constexpr size_t digestLength = 16;

std::string stateOf(const std::string &socket) { return socket + pause::stateSuffix; }

std::string draw() {
  SmallString<32> name;
  fs::createUniquePath("%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  return name.str().str();
}

Record toRecord(const PausedState &state) {
  const HeaderState &header = state.header;
  Record lookups;
  for (const Lookup &lookup : state.lookups)
    lookups.insert(lookups.end(), {lookup.question, lookup.answer, lookup.inode});
  return {utostr(state.memory),
          state.visible,
          utostr(state.size),
          state.includes ? "shared" : "",
          pack(state.includes.value_or(Record())),
          state.source,
          state.checksum,
          state.messages,
          pack(lookups),
          header.path,
          header.inode,
          header.visible,
          utostr(header.size),
          utostr(header.stop),
          state.prologue};
}

std::optional<PausedState> readState(const std::string &socket) {
  Record fields = unpack(contentsOf(stateOf(socket))).value_or(Record());
  PausedState state{socket};
  if (fields.size() != 15 || !to_integer(fields[0], state.memory) ||
      !to_integer(fields[2], state.size))
    return std::nullopt;
  state.includes = fields[3].empty() ? std::nullopt : unpack(fields[4]);
  std::tie(state.visible, state.source, state.checksum, state.messages) =
      std::tie(fields[1], fields[5], fields[6], fields[7]);
  state.prologue = fields[14];
  state.header = {fields[9], fields[10], fields[11]};
  to_integer(fields[12], state.header.size);
  to_integer(fields[13], state.header.stop);
  Record lookups = unpack(fields[8]).value_or(Record());
  for (ArrayRef<std::string> rest = lookups; rest.size() >= 3; rest = rest.drop_front(3))
    state.lookups.push_back({rest[0], rest[1], rest[2]});
  return state;
}

/// Removes a process's files, and wakes it to see that. Returns the connection, which it closes as
/// it ends.
int dismiss(const std::string &socket) {
  ::unlink(stateOf(socket).c_str());
  int connection = connectTo(socket);
  ::unlink(socket.c_str());
  ::shutdown(connection, SHUT_WR);
  return connection;
}

void awaitEnd(int connection) {
  pollfd closed{connection, POLLIN, 0};
  ::poll(&closed, 1, /*timeout=*/connection < 0 ? 0 : 3000);
  ::close(connection);
}

} // namespace

int connectTo(const std::string &socket) {
  sockaddr_un address{AF_UNIX};
  setText(address.sun_path, socket);
  ucred peer{};
  socklen_t size = sizeof peer;
  int connection = ::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (::connect(connection, reinterpret_cast<sockaddr *>(&address), sizeof address) == 0 &&
      ::getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
      peer.uid == ::geteuid())
    return connection;
  ::close(connection);
  return -1;
}

std::string describeSurroundings() {
  Key key("surroundings");
  for (StringRef file : {"/proc/sys/kernel/random/boot_id", "/proc/self/cgroup",
                         "/proc/self/limits", "/proc/self/attr/current"})
    key.add(contentsOf(file));
  for (StringRef path : {"/", "/proc/self/ns/mnt", "/proc/self/ns/pid", "/proc/self/ns/user"})
    if (fs::UniqueID id; !fs::getUniqueID(path, id))
      key.add(inodeOf(id.getDevice(), id.getFile()));
  for (const std::string &line : linesOf("/proc/self/status"))
    if (hasWord("Uid Gid Groups Umask CapEff NoNewPrivs Seccomp Seccomp_filters Cpus_allowed "
                "Mems_allowed",
                StringRef(line).split(':').first))
      key.add(line);
  return key.add(itostr(::getpriority(PRIO_PROCESS, 0))).digest();
}

static std::string anchorsOf(const Settings &settings) {
  return absolutePath(settings.cacheFolder + "/v1/paused");
}

Expected<Registry> Registry::open(const Settings &settings) {
  Registry registry;
  registry.folder = "/dev/shm/kerf-paused-" + utostr(::geteuid());
  ::mkdir(registry.folder.c_str(), 0700);
  if (struct stat status{}; ::lstat(registry.folder.c_str(), &status) != 0 ||
                            status.st_mode != (S_IFDIR | 0700) || status.st_uid != ::geteuid())
    return fileError(registry.folder, "it is not a folder of this user's alone");

  std::string anchors = anchorsOf(settings);
  // Of several first commands only one can rename its folder, since the other is then not empty.
  if (std::string name = draw(), own = anchors + "-" + name;
      listFolder(anchors).empty() && !createFolder(own)) {
    std::ignore = fs::copy_file("/dev/null", own + "/" + name);
    if (fs::rename(own, anchors))
      std::ignore = fs::remove_directories(own);
  }
  std::vector<std::string> drawn = listFolder(anchors);
  if (drawn.empty())
    return fileError(anchors, "it cannot be written");
  registry.anchor = realPath(drawn.front());
  registry.prefix =
      registry.folder + "/" + Key(registry.anchor).digest().substr(0, digestLength) + "-";

  registry.idleSeconds = settings.pauseSeconds;
  registry.machineMemory = numberIn("/proc/meminfo", "MemTotal:").value_or(0) << 10;
  registry.limit = findMemoryLimit();
  registry.budget = settings.pauseMemory.value_or(
      std::min(std::min(registry.machineMemory, registry.limit.bytes) / 10, uint64_t{4} << 30));
  return registry;
}

std::optional<Registry> Registry::openIfUsed(const Settings &settings) {
  if (settings.cacheFolder.empty() || !fs::exists(anchorsOf(settings)))
    return std::nullopt;
  return expectedToOptional(open(settings));
}

std::vector<std::string> Registry::sockets() const {
  std::vector<std::string> paths = listFolder(folder);
  erase_if(paths, [&](StringRef path) {
    return !path.starts_with(prefix) || path.ends_with(pause::stateSuffix);
  });
  return paths;
}

std::vector<PausedState> Registry::find(ArrayRef<std::string> families) const {
  std::vector<PausedState> states;
  for (const std::string &socket : sockets())
    for (StringRef family : families)
      if (socket.starts_with(prefix + family.take_front(2 * digestLength).str()))
        if (std::optional<PausedState> state = readState(socket))
          states.push_back(std::move(*state));
  std::ranges::stable_sort(states, std::greater(),
                           [](const PausedState &state) { return state.lookups.size(); });
  return states;
}

std::string Registry::newSocket(StringRef family) const {
  return prefix + family.take_front(2 * digestLength).str() + "-" + draw();
}

void Registry::add(const PausedState &state) const {
  if (state.memory > budget || errorToBool(writeFile(stateOf(state.socket), pack(toRecord(state)))))
    return awaitEnd(dismiss(state.socket));

  struct Use {
    sys::TimePoint<> time;
    uint64_t memory;
    std::string socket;
  };
  std::vector<Use> uses;
  for (StringRef path : listFolder(folder)) {
    fs::file_status status;
    if (!path.consume_back(pause::stateSuffix) || fs::status(stateOf(path.str()), status))
      continue;
    // A process that was killed has left its files, whichever cache it had.
    int connection = connectTo(path.str());
    ::close(connection);
    if (connection < 0) {
      remove(path.str());
    } else if (path.starts_with(prefix)) {
      auto start = MemoryBuffer::getFileSlice(stateOf(path.str()), 32, 0, /*IsVolatile=*/true);
      StringRef bytes = start ? (*start)->getBuffer() : "";
      to_integer(takeField(bytes).value_or(""),
                 uses.emplace_back(status.getLastModificationTime(), 0, path.str()).memory);
    }
  }
  std::ranges::sort(uses, std::greater(), &Use::time);
  uint64_t total = 0;
  for (const Use &use : uses)
    if ((total += use.memory) > budget)
      awaitEnd(dismiss(use.socket));
}

void Registry::noteUse(const PausedState &state) const {
  ::utimensat(AT_FDCWD, stateOf(state.socket).c_str(), nullptr, 0);
}

void Registry::remove(const std::string &socket) const { ::close(dismiss(socket)); }

std::vector<uint64_t> Registry::measure() const {
  std::vector<uint64_t> sizes;
  for (const std::string &socket : sockets()) {
    int connection = connectTo(socket);
    ::close(connection);
    if (std::optional<PausedState> state = connection < 0 ? std::nullopt : readState(socket))
      sizes.push_back(state->memory);
  }
  return sizes;
}

void Registry::removeAll() const {
  std::vector<int> connections;
  for (const std::string &socket : sockets())
    connections.push_back(dismiss(socket));
  for_each(connections, awaitEnd);
}

/// Memory is short once a twentieth of it is left.
void Registry::setLimits(pause::Request &request) const {
  request.idleSeconds = idleSeconds;
  setText(request.anchor, anchor);
  auto &[machine, group] = request.gauges;
  machine = {"/proc/meminfo", "MemAvailable:", machineMemory / 20 >> 10, /*isCeiling=*/false};
  if (limit.bytes >= machineMemory)
    return;
  std::string file = limit.controlGroup + "/memory.stat";
  setText(group.file, file);
  setText(group.label, numberIn(file, "anon ") ? "anon " : "total_rss ");
  group.bound = limit.bytes - limit.bytes / 20;
  group.isCeiling = true;
}

} // namespace kerf
