#include "pause/LoggedRun.h"

#include "driver/DeviceFlags.h"
#include "driver/IcpxPlan.h"
#include "pause/Directives.h"
#include "pause/RegionTable.h"
#include "pause/Registry.h"
#include "support/Environment.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

using pause::Event;

Job withRunFiles(Job job, std::vector<RunFile> &files) {
  auto add = [&](std::string name, std::string path) {
    if (path.empty() || path.starts_with(pause::runPrefix))
      return;
    for (std::string &word : job.words)
      if (word.ends_with(path))
        word.replace(word.size() - path.size(), path.size(), pause::runPrefix + name);
    files.push_back({std::move(name), std::move(path)});
  };
  for (const std::string &path : {job.valueOf("-dependency-file").str(), embeddedFileOf(job).str(),
                                  job.valueOf(hostModuleFlag).str()})
    add(utostr(files.size()), path);
  Integration integration = integrationOf(job);
  add(pause::integrationHeaderName, integration.header);
  add(pause::integrationFooterName, integration.footer);
  return job;
}

Expected<RunFolder> RunFolder::create(const RunInputs &inputs) {
  RunFolder folder;
  if (Error error = Scratch::create().moveInto(folder.scratch))
    return error;
  const Scratch &scratch = *folder.scratch;
  StringRef request(reinterpret_cast<const char *>(&inputs.request), sizeof inputs.request);
  if (Error error = scratch.write("request", request).takeError())
    return error;
  for (auto [name, text] : zip(pause::textNames, inputs.texts))
    if (Error error = text.empty() ? Error::success() : scratch.write(name, text).takeError())
      return error;
  if (!inputs.regions.empty())
    if (Error error = scratch.write(pause::regionsName, inputs.regions).takeError())
      return error;
  for (const RunFile &file : inputs.files)
    if (std::error_code code = fs::create_link(absolutePath(file.path), scratch.path(file.name)))
      return make_error<WriteError>(scratch.folder(), code);
  return folder;
}

Expected<LoggedRun> RunFolder::start(Job job, const std::string &library,
                                     const StepContext &context, Observer &observer) const {
  // The loader splits its variable at spaces and colons, which the library's path may have.
  int file = ::open(library.c_str(), O_RDONLY | O_CLOEXEC);
  bool isPlain = library.find_first_of(" :") == std::string::npos;
  std::string name = isPlain ? library : "/proc/" + itostr(::getpid()) + "/fd/" + itostr(file);
  job.variables.insert(job.variables.end(), {"LD_PRELOAD=" + withFirstFolder("LD_PRELOAD", name),
                                             pause::folderVariable + ("=" + scratch->folder())});
  Expected<ProcessResult> run = context.run(job);
  ::close(file);
  if (!run)
    return run.takeError();
  // The library takes over the streams, so these have only what the loader or a signal has caused.
  return collect(run->err.empty() ? std::optional(run->status) : std::nullopt, observer);
}

LoggedRun RunFolder::fork(const std::string &socket, const StepContext &context,
                          Observer &observer) const {
  int connection = connectTo(socket);
  const std::string &path = scratch->folder();
  constexpr int tick = 20, patience = 3000;
  pollfd answer{connection, POLLIN, 0};
  char started = 0;
  pause::End end{};
  // A process that is stopped would never answer.
  bool runs = ::send(connection, path.data(), path.size(), MSG_NOSIGNAL) > 0 &&
              ::poll(&answer, 1, patience) == 1 && ::recv(connection, &started, 1, 0) == 1;
  while (runs && !context.isCancelled && ::poll(&answer, 1, tick) != 1)
    continue;
  bool hasEnded = runs && ::recv(connection, &end, sizeof end, 0) == sizeof end;
  ::close(connection);
  LoggedRun run = collect(hasEnded ? std::optional(end.status) : std::nullopt, observer);
  context.step.result.spentByForks += end.seconds;
  run.cost = end.seconds + (run.saved = end.inheritedSeconds);
  return run;
}

/// The log has no contents. But a file that still has the logged inode and stamp, and that was not
/// fresh when the run began, still has what the compiler read.
static bool isAsLogged(const Observer::Sight &now, const Event &event, StringRef value,
                       std::chrono::system_clock::time_point begun) {
  if (event.kind == Event::Kind::Variable)
    return now.answer == (event.error ? "" : "=" + value.str());
  if (event.kind != Event::Kind::File)
    return now.answer == value;
  if (event.error)
    return now.answer == "error " + itostr(event.error);
  if (now.inode != inodeOf(event.device, event.inode))
    return false;
  if (S_ISREG(event.mode))
    return now.size == event.size && now.changed == event.changed && !isFresh(event.changed, begun);
  return S_ISDIR(event.mode) || now.path() == "/dev/null";
}

/// A cold run has hundreds of headers, so each is read into one buffer, and not copied.
static bool mayCompareTimes(StringRef header) {
  auto file = MemoryBuffer::getFile(header, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                    /*IsVolatile=*/true);
  return file && comparesTimes((*file)->getBuffer());
}

LoggedRun RunFolder::collect(std::optional<int> status, Observer &observer) const {
  LoggedRun run{status, contentsOf(scratch->path("out")), contentsOf(scratch->path("err"))};
  std::string log = contentsOf(scratch->path("log"));
  run.hasLog = !log.empty();
  std::optional<size_t> firstInDoubt;
  StringMap<size_t> places;
  std::vector<Observer::Sight> sights;
  Event event{};
  for (StringRef rest = log; rest.size() >= sizeof event;) {
    std::memcpy(&event, rest.data(), sizeof event);
    StringRef name = rest.substr(sizeof event, event.nameSize);
    StringRef value = rest.substr(sizeof event + event.nameSize, event.valueSize);
    rest = rest.substr(sizeof event + event.nameSize + event.valueSize);
    if (event.kind == Event::Kind::Unknown) {
      run.unknown = name;
    } else if (event.kind == Event::Kind::Mapped) {
      run.hasMappedText = true;
    } else if (event.kind == Event::Kind::Paused) {
      run.pauses.push_back({name.str(), static_cast<pid_t>(event.inode), event.device,
                            event.changed, event.size, sights.size()});
    } else {
      auto [place, isNew] =
          places.try_emplace(static_cast<char>(event.kind) + name.str(), sights.size());
      if (isNew)
        sights.push_back(observer.look(place->first()));
      bool usesTimes =
          isNew && sights.back().isFile() && !name.ends_with(".bc") && mayCompareTimes(name);
      if (usesTimes)
        run.unknown = "compares the times of files";
      if (usesTimes || !isAsLogged(sights[place->second], event, value, begun))
        firstInDoubt = std::min(firstInDoubt.value_or(SIZE_MAX), place->second);
    }
  }
  run.lookups.assign(sights.begin(), sights.end());
  run.confirmed = firstInDoubt.value_or(sights.size());
  return run;
}

} // namespace kerf
