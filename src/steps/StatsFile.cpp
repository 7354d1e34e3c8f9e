#include "steps/StatsFile.h"

#include "ir/Source.h"
#include "support/Files.h"
#include "support/OutputFiles.h"
#include "support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

bool isStatsFolder(StringRef path) { return path.ends_with("/") || sys::fs::is_directory(path); }

Expected<Timeline> loadStats(StringRef path) {
  Expected<std::unique_ptr<MemoryBuffer>> file = readInput(path);
  if (!file)
    return file.takeError();
  Expected<Timeline> timeline = Timeline::readStats((*file)->getBuffer());
  if (!timeline)
    return fileError(path, toString(timeline.takeError()));
  return timeline;
}

Error recordStats(StringRef path, Timeline timeline, const Journal &journal) {
  timeline.length = timeline.now();
  std::string file = path.str();
  if (isStatsFolder(path)) {
    if (std::error_code code = sys::fs::create_directories(path))
      return make_error<WriteError>(path, code);
    file = pathIn(path, timeline.command.id + ".json");
  }
  // The lock is on the folder, since the file is replaced. Closing the folder ends it.
  int folder =
      ::open(sys::path::parent_path(absolutePath(file)).str().c_str(), O_RDONLY | O_CLOEXEC);
  ::flock(folder, LOCK_EX);
  auto write = [&]() -> Error {
    std::string text = sys::fs::is_regular_file(file) ? contentsOf(file) : "";
    if (std::optional<Timeline> earlier = expectedToOptional(Timeline::readStats(text));
        earlier && earlier->command.id == timeline.command.id) {
      if (earlier->startedAt < timeline.startedAt)
        std::swap(*earlier, timeline);
      timeline.absorb(std::move(*earlier));
    }
    // A link with no device code must not replace the one file that a compile has written.
    if (file == path && timeline.command.kind == "link" && timeline.architectures.empty() &&
        !countOf(timeline.counters, Counter::Served))
      return Error::success();
    OutputFiles output;
    output.reportTo(journal);
    if (Error error = output.write(file, [&](raw_ostream &stream) { timeline.writeStats(stream); }))
      return error;
    return output.commit();
  };
  Error error = write();
  if (folder >= 0)
    ::close(folder);
  return error;
}

} // namespace kerf
