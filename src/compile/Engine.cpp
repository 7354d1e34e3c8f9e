#include "compile/Engine.h"

#include "ir/NativeProgram.h"
#include "target/amdgpu/Machine.h"
#include "text/TextProgram.h"

using namespace llvm;

namespace kerf {

static Expected<std::unique_ptr<Program>> readNatively(MemoryBufferRef input,
                                                       const ReadOptions &options) {
  Expected<Source> source =
      Source::fromBuffer(input, options.warn, defaultDataLayout, options.journal);
  if (!source)
    return source.takeError();
  Expected<std::unique_ptr<NativeProgram>> program =
      NativeProgram::load(std::move(*source), options.threads, options.warn, Vocabulary::Gpu);
  if (program && options.internalizes)
    (*program)->internalize();
  return program;
}

static Expected<std::unique_ptr<Program>> readAsText(MemoryBufferRef input,
                                                     const ReadOptions &options) {
  StringRef name = input.getBufferIdentifier();
  Expected<std::string> text =
      options.isPrinted ? input.getBuffer().str() : printModule(options.clang, input.getBuffer());
  if (!text)
    return fileError(name, toString(text.takeError()));
  return TextProgram::read(
      name, std::move(*text), options.threads,
      [clang = options.clang](StringRef piece) { return assembleModule(clang, piece); },
      {options.isUnoptimized, options.isUnoptimized && options.internalizes});
}

Expected<std::unique_ptr<Program>> readProgram(MemoryBufferRef input, const ReadOptions &options) {
  return options.clang.empty() ? readNatively(input, options) : readAsText(input, options);
}

} // namespace kerf
