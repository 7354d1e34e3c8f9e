// What kerf and the library in a front end tell each other. Both come from one build.
//
// Each run has a folder. kerf writes `request` and the texts there, and the front end writes `out`,
// `err` and `log`. A new front end finds the folder in a variable. A paused one gets its path over
// a connection, forks, and answers with one byte at once and with an `End` when it is done.

#pragma once

#include <cstdint>

namespace kerf::pause {

constexpr char folderVariable[] = "KERF_RUN_FOLDER";
/// A path that starts with this leads into the folder of the run at hand.
constexpr char runPrefix[] = "/kerf.run/";
/// A process may pause after it has read these files of the run, since kerf notes what they have.
constexpr char regionsName[] = "regions", integrationHeaderName[] = "integration-header.h";
constexpr char integrationFooterName[] = "integration-footer.h";
constexpr char processName[] = "kerf-paused";
/// A paused process lasts only as long as the file with this after its socket's name.
constexpr char stateSuffix[] = ".state";

using Path = char[4096];
using SocketPath = char[100];

/// A number in one of the kernel's files, which tells that memory is short.
struct Gauge {
  Path file;
  char label[16];
  uint64_t bound;
  bool isCeiling;
};

/// The front end reads a padded text in the place of its source, and of one header.
enum Padded : uint8_t { Source, Header };
constexpr const char *textNames[] = {"source", "header"};

struct Stop {
  /// The front end pauses when it first reads the text from here on.
  uint64_t offset;
  /// This is empty if the stop is unused.
  SocketPath socket;
};

struct Text {
  /// This is 0 if there is no such text.
  uint64_t size;
  /// The offsets rise, and are whole pages apart.
  Stop stops[2];
};

struct Request {
  Path workFolder;
  /// If this is empty, the run is only logged.
  Path source;
  /// The header may be reached by several paths.
  uint64_t headerDevice, headerInode;
  /// Unless this is 0, the front end gets it when it asks for the source's inode, as OpenMP's does.
  uint64_t sourceInode;
  Text texts[2];
  /// The front end starts by taking the checksum of the whole source.
  bool takesChecksum;

  uint64_t idleSeconds;
  /// A paused process ends once this file of its cache is gone.
  Path anchor;
  Gauge gauges[2];
};

/// The log is a list of events. Each is followed by a name and a value.
struct Event {
  enum class Kind : uint8_t {
    // The front end has looked at the path or the variable that is named.
    File = 'f',
    Link = 'l',
    RealPath = 'r',
    Variable = 'v',
    /// It has done something that cannot be checked later, which the name tells.
    Unknown = '?',
    /// It has taken the padded text for its source.
    Mapped = 'm',
    /// It has left a process behind, whose socket is named. `inode` is that process's id, and
    /// `size` the length of its messages. It has read the source up to `device`, and the header up
    /// to `changed`.
    Paused = 'p',
  };

  Kind kind;
  int error;
  uint32_t mode, nameSize, valueSize;
  uint64_t device, inode, size, changed;
};

struct End {
  int status;
  /// The fork has used so much CPU time itself, and its forebears so much before they paused.
  double seconds, inheritedSeconds;
};

} // namespace kerf::pause
