#include "compile/Engine.h"

#include "ir/NativeProgram.h"
#include "target/amdgpu/Machine.h"

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<Program>> readNatively(MemoryBufferRef input, const ReadOptions &options) {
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

} // namespace kerf
