#include "toolchain/ReadModule.h"

#include "toolchain/Toolchain.h"

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<Program>> readModule(MemoryBufferRef input, const ReadOptions &options) {
  StringRef name = input.getBufferIdentifier();
  Expected<std::string> text =
      options.isPrinted ? input.getBuffer().str() : printModule(options.clang, input.getBuffer());
  if (!text)
    return fileError(name, toString(text.takeError()));
  return TextProgram::read(
      name, std::move(*text), options.threads,
      [clang = options.clang](StringRef piece) { return assembleModule(clang, piece); },
      options.index);
}

} // namespace kerf
