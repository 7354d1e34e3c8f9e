#include "support/Files.h"

#include "support/OutputFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

Expected<std::string> readFile(const Twine &path) {
  // The files of /proc have no size, and can be read only as streams.
  uint64_t size = 0;
  auto buffer =
      !fs::file_size(path, size) && size > (1 << 16)
          ? MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false)
          : MemoryBuffer::getFileAsStream(path);
  if (!buffer)
    return fileError(path, "cannot read: " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

std::string contentsOf(const Twine &path) {
  return expectedToOptional(readFile(path)).value_or("");
}

std::vector<std::string> linesOf(const Twine &path) {
  std::string text = contentsOf(path);
  SmallVector<StringRef> lines;
  SplitString(text, lines, "\n");
  return {lines.begin(), lines.end()};
}

Error writeFile(const Twine &path, StringRef contents) {
  OutputFiles file;
  if (Error error = file.write(path.str(), contents))
    return error;
  return file.commit();
}

std::vector<std::string> listFolder(const Twine &folder) {
  std::vector<std::string> paths;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code, /*follow_symlinks=*/false), end;
       entry != end && !code; entry.increment(code))
    paths.push_back(entry->path());
  llvm::sort(paths);
  return paths;
}

std::string realPath(const Twine &path) {
  SmallString<128> real;
  return fs::real_path(path, real) ? "" : real.str().str();
}

} // namespace kerf
