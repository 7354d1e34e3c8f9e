#include "store/Lookups.h"

#include "store/Key.h"
#include "support/Environment.h"
#include "support/Files.h"
#include "support/Record.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <filesystem>
#include <sys/stat.h>

using namespace llvm;

namespace kerf {

std::string answerForFile(StringRef contents) {
  XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(contents));
  return "file " + utohexstr(hash.high64) + " " + utohexstr(hash.low64);
}

std::string inodeOf(uint64_t device, uint64_t inode) {
  return utostr(device) + ":" + utostr(inode);
}

bool isFresh(uint64_t changed, std::chrono::system_clock::time_point time) {
  using namespace std::chrono;
  // Stamps follow the kernel's tick, and on some file systems whole seconds. One that is still to
  // come was set by another clock, and says nothing.
  nanoseconds stamp(changed), tick = changed % 1'000'000'000 ? nanoseconds(10ms) : nanoseconds(2s);
  return stamp + tick > time.time_since_epoch() &&
         stamp < system_clock::now().time_since_epoch() + 2s;
}

Observer::Sight Observer::lookAtFile(StringRef question) {
  std::string path = question.drop_front().str();
  Sight sight{{question.str()}};
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) {
    sight.answer = "error " + itostr(errno);
    return sight;
  }
  sight.inode = inodeOf(status.st_dev, status.st_ino);
  if (!S_ISREG(status.st_mode)) {
    sight.answer = S_ISDIR(status.st_mode) ? "folder" : "device " + utostr(status.st_rdev);
    return sight;
  }
  sight.size = status.st_size;
  sight.changed = status.st_ctim.tv_sec * 1'000'000'000ULL + status.st_ctim.tv_nsec;
  std::string identity = join_items(' ', sight.inode, utostr(sight.size), utostr(sight.changed));
  std::unique_lock lock(mutex);
  if (sight.answer = hashes.lookup(identity); !sight.answer.empty())
    return sight;
  lock.unlock();

  bool mayChange = isFresh(sight.changed, std::chrono::system_clock::now());
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                    /*IsVolatile=*/true);
  sight.answer = file ? answerForFile((*file)->getBuffer()) : "unreadable";
  lock.lock();
  if (!mayChange)
    hashes[identity] = sight.answer;
  return sight;
}

Observer::Sight Observer::look(StringRef question) {
  std::string name = question.substr(1).str();
  std::error_code code;
  switch (question.empty() ? 0 : question.front()) {
  case 'f':
    return lookAtFile(question);
  case 'i':
    return {{question.str(), lookAtFile(question).inode}};
  case 'l':
    return {{question.str(), std::filesystem::read_symlink(name, code).native()}};
  case 'r':
    return {{question.str(), realPath(name)}};
  default:
    return {{question.str(), variable(name).data() ? "=" + variable(name).str() : ""}};
  }
}

const Lookup *Observer::findChange(ArrayRef<Lookup> lookups) {
  const Lookup *changed =
      find_if(lookups, [&](const Lookup &old) { return old != look(old.question); });
  return changed == lookups.end() ? nullptr : changed;
}

std::string Observer::digestOfNow(ArrayRef<std::string> questions) {
  std::vector<Lookup> lookups;
  for (const std::string &question : questions)
    lookups.push_back(look(question));
  return digestOf(lookups);
}

std::string digestOf(ArrayRef<Lookup> lookups) {
  StringMap<size_t> numbers;
  std::string answers;
  for (const Lookup &lookup : lookups)
    answers += pack(
        {lookup.answer, utostr(numbers.try_emplace(lookup.inode, numbers.size()).first->second)});
  return Key("answers").add(answers).digest();
}

} // namespace kerf
