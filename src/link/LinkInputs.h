#pragma once

#include "link/LinkCommand.h"

#include "llvm/Support/MemoryBuffer.h"

namespace kerf {

/// Every file that a link can read, found without running lld.
struct LinkInputs {
  enum class Kind : uint8_t { Bitcode, Object, SharedObject };

  /// An input file, or a member of an archive.
  struct Member {
    Kind kind;
    /// More than one if members of an archive share their name.
    llvm::SmallVector<llvm::StringRef, 1> contents;
    /// An argument names it, so lld must take it. Of any other, only lld's trace can tell.
    bool isNamed = false;

    /// Why kerf cannot serve a link that takes it; empty if nothing prevents that.
    std::string obstacle(llvm::StringRef name) const;
  };

  struct File {
    std::string path;
    /// Its `fileIdentity` just before it was read.
    std::string identity;
    llvm::StringRef contents;
  };

  /// What one argument of the command brings in.
  struct Source {
    std::vector<File> files;
    /// The second link takes the argument as it is. Otherwise that gets what lld chose from it.
    bool isKept = true;
  };

  /// By the name that `lld --trace` prints.
  llvm::StringMap<Member> members;
  /// For each argument.
  std::vector<Source> sources;
  bool hasDeviceCode = false, hasDeviceBitcode = false;
  /// A script or a shared object can make the output depend on what files are called.
  bool namesMatter = false;
  /// Why kerf cannot take the link over; empty if nothing here prevents it.
  std::string obstacle;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;

  static LinkInputs survey(const LinkCommand &command);
  uint64_t totalBytes() const;
  /// False if a file has been written to or replaced since it was read.
  bool areUntouched() const;
  /// For messages about the linked module. Some damage to an input shows only there.
  std::string nameOfModule(const LinkCommand &command) const;
};

} // namespace kerf
