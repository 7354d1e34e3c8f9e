#include "support/ResponseFiles.h"

#include "support/Descriptors.h"
#include "support/Error.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace kerf {
namespace {

struct WithoutPipes : vfs::ProxyFileSystem {
  WithoutPipes() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    if (!canBeReadTwice(path.str()))
      return std::make_error_code(std::errc::invalid_seek);
    return ProxyFileSystem::openFileForRead(path);
  }
};

} // namespace

ExpandedWords expandResponseFiles(ArrayRef<std::string> words) {
  ExpandedWords expanded;
  for (const std::string &word : words) {
    BumpPtrAllocator memory;
    SmallVector<const char *> contents = {word.c_str()};
    if (word.starts_with("@")) {
      WithoutPipes files;
      if (Error error = cl::ExpansionContext(memory, cl::TokenizeGNUCommandLine)
                            .setVFS(&files)
                            .expandResponseFiles(contents))
        expanded.problem = toString(std::move(error));
    }
    append_range(expanded.words, contents);
  }
  return expanded;
}

} // namespace kerf
