#pragma once

#include "link/LinkCommand.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace kerf {

/// Every file that a link can read, found without running lld.
struct LinkInputs {
  enum class Kind : uint8_t { Bitcode, Object, SharedObject };

  /// An input file, or a member of an archive.
  struct Member {
    Kind kind;
    /// There is more than one element if several members of an archive share the name.
    llvm::SmallVector<llvm::StringRef, 1> contents;
    /// An argument names this file, so lld must take it. For any other member, only lld's trace
    /// shows whether it was taken.
    bool isNamed = false;

    /// Returns why kerf cannot serve a link that takes this member, or an empty string if it can.
    std::string obstacle(llvm::StringRef name) const;
  };

  struct File {
    std::string path;
    /// Holds the file's `fileIdentity` from just before it was read.
    std::string identity;
    llvm::StringRef contents;
  };

  /// The files that one argument of the command brings in.
  struct Source {
    std::vector<File> files;
    /// If this is set, the second run of lld gets the argument as it is. Otherwise it gets the
    /// files that the first run chose from it.
    bool isKept = true;
  };

  /// Members are filed under the names that `lld --trace` prints.
  llvm::StringMap<Member> members;
  /// There is one source for each of the command's arguments, in the same order.
  std::vector<Source> sources;
  bool hasDeviceCode = false, hasDeviceBitcode = false;
  /// This is the triple of the first bitcode for the device.
  std::string triple;
  /// The link has a script or a shared object, which can make the output depend on the names of
  /// files.
  bool namesMatter = false;
  /// Says why kerf cannot take the link over. It is empty if no input prevents that.
  std::string obstacle;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;

  static LinkInputs survey(const LinkCommand &command);
  uint64_t totalBytes() const;
  /// Returns false if a file has been written to or replaced since it was read.
  bool areUntouched() const;
  /// Names the linked module and its first few inputs, for messages. Some damage to an input shows
  /// only in that module.
  std::string nameOfModule(const LinkCommand &command) const;
};

} // namespace kerf
