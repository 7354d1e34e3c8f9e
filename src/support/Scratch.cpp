#include "support/Scratch.h"

#include "support/OutputFiles.h"
#include "support/Path.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<Scratch>> Scratch::create() {
  SmallString<128> folder;
  if (std::error_code code = sys::fs::createUniqueDirectory("kerf", folder))
    return make_error<WriteError>("the temporary folder", code);
  return std::unique_ptr<Scratch>(new Scratch(absolutePath(folder)));
}

Scratch::~Scratch() { std::ignore = sys::fs::remove_directories(location); }

Expected<std::string> Scratch::write(const Twine &name, StringRef contents) const {
  OutputFiles file;
  file.writeNewFilesInPlace();
  if (Error error = file.write(path(name), contents))
    return error;
  if (Error error = file.commit())
    return error;
  return path(name);
}

} // namespace kerf
