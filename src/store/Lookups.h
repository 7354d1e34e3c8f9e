// A compiler's result depends on all that it looked at: the files that it read, the paths where it
// found nothing, links, and variables.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

#include <chrono>
#include <mutex>
#include <string>

namespace kerf {

struct Lookup {
  /// This is a letter for the kind of lookup, and then a path or a variable's name.
  std::string question;
  /// A file's answer is a hash of its contents.
  std::string answer;
  /// This is the device and the inode of a file or a folder. It means nothing on another machine,
  /// but clang knows by it that two paths lead to one file.
  std::string inode;

  bool operator==(const Lookup &) const = default;
  llvm::StringRef path() const { return llvm::StringRef(question).drop_front(); }
  bool isFile() const { return answer.starts_with("file "); }

  static std::string ofFile(const llvm::Twine &path) { return ("f" + path).str(); }
  /// The answer is the file's `inode`, for a result that shows it.
  static std::string ofInode(const llvm::Twine &path) { return ("i" + path).str(); }
};

std::string answerForFile(llvm::StringRef contents);
std::string inodeOf(uint64_t device, uint64_t inode);
/// Returns whether a file that last changed then, in nanoseconds since 1970, could be written again
/// at `time` without a new stamp.
bool isFresh(uint64_t changed, std::chrono::system_clock::time_point time);

/// Answers questions as things are now. It reads each file once for as long as that stays the same.
/// Any thread may use it.
class Observer {
public:
  struct Sight : Lookup {
    uint64_t size = 0, changed = 0;
  };

  Sight look(llvm::StringRef question);
  /// Returns the first of the lookups that would now go otherwise, or null.
  const Lookup *findChange(llvm::ArrayRef<Lookup> lookups);
  /// Asks the questions, and hashes the answers as `digestOf` does.
  std::string digestOfNow(llvm::ArrayRef<std::string> questions);

private:
  Sight lookAtFile(llvm::StringRef question);

  std::mutex mutex;
  llvm::StringMap<std::string> hashes;
};

/// Hashes the answers, and which of the lookups lead to one file.
std::string digestOf(llvm::ArrayRef<Lookup> lookups);

} // namespace kerf
