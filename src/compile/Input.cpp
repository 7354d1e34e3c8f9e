#include "compile/Input.h"

#include "support/Descriptors.h"
#include "target/Target.h"
#include "target/nvptx/Cubins.h"

using namespace llvm;

namespace kerf {

/// Whether the back end may read a file, whose contents no key has.
static bool readsOtherFiles(const NativeProgram &program, const CodegenOptions &options) {
  auto includes = [](StringRef assembly) {
    return assembly.contains_insensitive(".incbin") || assembly.contains_insensitive(".include");
  };
  auto namesFile = [](StringRef option) {
    return option.starts_with("@") || hasContents(option) || hasContents(option.split('=').second);
  };
  return any_of(options.llvmOptions, namesFile) ||
         includes(program.module().getModuleInlineAsm()) ||
         any_of(program.index().symbols,
                [&](const Symbol &symbol) { return any_of(symbol.assembly, includes); });
}

Expected<std::unique_ptr<NativeProgram>> readProgram(MemoryBufferRef input, CompileOptions &options,
                                                     Cache &cache) {
  Expected<Source> source =
      Source::fromBuffer(input, options.warn, defaultDataLayout, options.journal);
  if (!source)
    return source.takeError();
  std::unique_ptr<NativeProgram> program;
  if (Error error =
          NativeProgram::load(std::move(*source), options.threads, options.warn, Vocabulary::Gpu)
              .moveInto(program))
    return error;

  CodegenOptions &codegen = options.codegen;
  const Triple &triple = program->module().getTargetTriple();
  if (isCudaProcessor(codegen.cpu) ? !triple.isNVPTX() : !triple.isAMDGCN())
    return fileError(input.getBufferIdentifier(),
                     "cannot compile a module for '" + triple.str() + "' to '" + codegen.cpu +
                         "'; kerf compiles amdgcn to gfx*, and nvptx to sm_*");
  codegen.triple = triple.str();
  if (triple.isNVPTX() && !StringRef(codegen.features).contains("+ptx"))
    if (std::string version = ptxFeatureOf(program->index()); !version.empty())
      codegen.features += (codegen.features.empty() ? "" : ",") + version;
  if (readsOtherFiles(*program, codegen))
    cache.disable();
  return program;
}

} // namespace kerf
