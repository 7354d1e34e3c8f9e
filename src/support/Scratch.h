#pragma once

#include "support/Error.h"
#include "support/Files.h"

#include <memory>
#include <string>

namespace kerf {

/// A temporary folder for the files that other programs read and write. The destructor removes it.
class Scratch {
public:
  static Expected<std::unique_ptr<Scratch>> create();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  const std::string &folder() const { return location; }
  std::string path(const llvm::Twine &name) const { return (location + "/" + name).str(); }
  /// Writes a file in the folder, and returns its path.
  Expected<std::string> write(const llvm::Twine &name, llvm::StringRef contents) const;
  Expected<std::string> read(const llvm::Twine &name) const { return readFile(path(name)); }

private:
  explicit Scratch(llvm::StringRef location) : location(location) {}

  std::string location;
};

} // namespace kerf
