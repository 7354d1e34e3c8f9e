// A run's start and end, and the life of a paused process.

#include "pause/preload/Preload.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <initializer_list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

namespace kerf::pause {

Request request;
Path folder;

namespace {

int logFile = -1;
/// Only a fork has a connection.
int connection = -1;
bool hasProgressed = false, mayPause = true;

// The library's own files must not pass through its own functions, which would log them.
int openRaw(const char *path, int flags) {
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666));
}

bool exists(const char *path) { return syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0; }

bool redirect(int stream, int file) { return file >= 0 && dup2(file, stream) >= 0 && !close(file); }

void setOutOfMemoryScore(const char *score) {
  int file = openRaw("/proc/self/oom_score_adj", O_WRONLY);
  (void)!write(file, score, strlen(score));
  close(file);
}

/// Returns the start of one of the kernel's files, which lasts until the next call.
const char *readKernelFile(const char *path) {
  static char text[4096];
  int file = openRaw(path, O_RDONLY);
  ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  text[size < 0 ? 0 : size] = 0;
  return text;
}

/// Returns 0 if the file lacks the label.
uint64_t numberIn(const char *path, const char *label) {
  const char *at = strstr(readKernelFile(path), label);
  uint64_t number = 0;
  for (at = at ? at + strcspn(at, "0123456789") : ""; *at >= '0' && *at <= '9'; ++at)
    number = number * 10 + (*at - '0');
  return number;
}

bool isMemoryShort() {
  for (const Gauge &gauge : request.gauges)
    if (uint64_t number = *gauge.file ? numberIn(gauge.file, gauge.label) : 0)
      if (gauge.isCeiling ? number > gauge.bound : number < gauge.bound)
        return true;
  return false;
}

uint64_t secondsSinceBoot() {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_BOOTTIME, &now);
  return now.tv_sec;
}

/// A fork's own clock starts at zero.
double inheritedSeconds = 0;

double cpuSeconds() {
  timespec used{};
  syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

/// Returns whether this user has sent the path of a folder.
bool receiveFolder(int client, Path &path) {
  ucred peer{};
  socklen_t size = sizeof peer;
  pollfd message{client, POLLIN, 0};
  if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid() ||
      poll(&message, 1, 1000) != 1)
    return false;
  ssize_t length = recv(client, path, sizeof path - 1, 0);
  path[length < 0 ? 0 : length] = 0;
  return length > 0;
}

/// The kernel kills the fork as soon as kerf's end of the connection closes, however kerf ends.
void becomeFork(int client) {
  connection = client;
  pollfd closed{client, POLLIN, 0};
  if (fcntl(client, F_SETOWN, getpid()) != 0 || fcntl(client, F_SETSIG, SIGKILL) != 0 ||
      fcntl(client, F_SETFL, O_ASYNC) != 0 || poll(&closed, 1, 0) != 0 ||
      send(client, "", 1, MSG_NOSIGNAL) != 1 || !beginRun() || chdir(request.workFolder) != 0)
    _exit(1);
  prctl(PR_SET_NAME, "kerf-fork");
}

/// Returns only in a fork.
void serve(int listener, const char *socket) {
  static char state[sizeof(SocketPath) + sizeof stateSuffix], score[16];
  static Path sent;
  snprintf(state, sizeof state, "%s%s", socket, stateSuffix);
  snprintf(score, sizeof score, "%s", readKernelFile("/proc/self/oom_score_adj"));
  // Nothing of the build may be kept open, and this is the first process to go if memory runs out.
  setsid();
  prctl(PR_SET_NAME, processName);
  setOutOfMemoryScore("1000");
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    redirect(stream, openRaw("/dev/null", O_RDWR));
  close(logFile);
  close(connection);
  (void)!chdir("/");

  for (uint64_t lastUse = secondsSinceBoot();;) {
    pollfd caller{listener, POLLIN, 0};
    int client = poll(&caller, 1, 1000) == 1 ? accept(listener, nullptr, nullptr) : -1;
    while (waitpid(-1, nullptr, WNOHANG) > 0)
      continue;
    // kerf writes the state only once the run that has left this process is over, and then removes
    // the run's folder. A kerf that was killed does neither.
    bool isAwaited = exists(folder), isKnown = exists(state);
    if (isKnown && *folder) {
      *folder = 0;
      lastUse = secondsSinceBoot();
    }
    if ((!isKnown && !isAwaited) || secondsSinceBoot() - lastUse > request.idleSeconds ||
        !exists(socket) || !exists(request.anchor) || isMemoryShort())
      break;
    if (client >= 0 && receiveFolder(client, sent)) {
      lastUse = secondsSinceBoot();
      if (fork() == 0) {
        close(listener);
        memcpy(folder, sent, sizeof folder);
        setOutOfMemoryScore(score);
        return becomeFork(client);
      }
    }
    close(client);
  }
  unlink(state);
  unlink(socket);
  _exit(0);
}

/// kerf goes on at once, without waiting for the fork's memory to be freed.
void reportEnd(int status, void *) {
  End end{status, cpuSeconds(), inheritedSeconds};
  if (connection >= 0 && send(connection, &end, sizeof end, MSG_NOSIGNAL) == sizeof end)
    _exit(status);
}

[[gnu::constructor]] void start() {
  const char *given = getenv(folderVariable);
  if (!given)
    return;
  snprintf(folder, sizeof folder, "%s", given);
  // The programs that the compiler starts get only the user's own libraries.
  const char *others = strchr(getenv("LD_PRELOAD"), ':');
  others ? setenv("LD_PRELOAD", others + 1, 1) : unsetenv("LD_PRELOAD");
  unsetenv(folderVariable);
  constexpr int firstOther = STDERR_FILENO + 1, closeRange = 436, mostWithoutRanges = 4096;
  if (syscall(closeRange, firstOther, ~0U, 0) != 0)
    for (int file = firstOther; file < mostWithoutRanges; ++file)
      close(file);
  if (!beginRun())
    _exit(1);
  on_exit(reportEnd, nullptr);
}

} // namespace

int openInRun(const char *name, int flags) {
  char path[sizeof(Path) + 32];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return openRaw(path, flags);
}

bool beginRun() {
  int file = openInRun("request", O_RDONLY);
  bool isRead = read(file, &request, sizeof request) == sizeof request;
  close(file);
  hasProgressed = false;
  logFile = openInRun("log", O_WRONLY | O_CREAT | O_APPEND);
  return isRead && logFile >= 0 && redirect(STDOUT_FILENO, openInRun("out", O_WRONLY | O_CREAT)) &&
         redirect(STDERR_FILENO, openInRun("err", O_WRONLY | O_CREAT));
}

/// A run whose log has a gap must not succeed.
void log(Event event, const char *name, const char *value) {
  event.nameSize = strlen(name);
  event.valueSize = strlen(value);
  iovec parts[] = {{&event, sizeof event},
                   {const_cast<char *>(name), event.nameSize},
                   {const_cast<char *>(value), event.valueSize}};
  if (logFile >= 0 && static_cast<size_t>(writev(logFile, parts, 3)) !=
                          sizeof event + event.nameSize + event.valueSize)
    _exit(1);
  mayPause &= event.kind != Event::Kind::Unknown;
}

void noteProgress() { hasProgressed = true; }
void forbidPausing() { mayPause = false; }

bool pauseAt(const char *socket) {
  // A fork has only the thread that made it.
  if (!*socket || !mayPause || !hasProgressed || lseek(STDOUT_FILENO, 0, SEEK_CUR) != 0 ||
      numberIn("/proc/self/status", "Threads:") != 1)
    return false;
  hasProgressed = false;
  sockaddr_un address{AF_UNIX};
  memcpy(address.sun_path, socket, sizeof(SocketPath));
  int listener = ::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  bool isListening = bind(listener, reinterpret_cast<sockaddr *>(&address), sizeof address) == 0 &&
                     listen(listener, SOMAXCONN) == 0;
  double used = cpuSeconds();
  pid_t paused = isListening ? fork() : -1;
  if (paused == 0) {
    inheritedSeconds += used;
    serve(listener, address.sun_path);
    return true;
  }
  close(listener);
  if (paused > 0)
    log({.kind = Event::Kind::Paused,
         .device = visibleBytes(Source),
         .inode = static_cast<uint64_t>(paused),
         .size = static_cast<uint64_t>(lseek(STDERR_FILENO, 0, SEEK_CUR)),
         .changed = visibleBytes(Header)},
        address.sun_path);
  return false;
}

} // namespace kerf::pause
