#pragma once

#include "compile/Options.h"
#include "compile/Services.h"
#include "target/BackEnd.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// The one module that a compilation starts from.
struct ResolvedModule {
  llvm::MemoryBufferRef contents;
  /// A linker has already made local all that the module does not export.
  bool isInternalized = false;
  Visibilities visibilities;
  /// This is the text of the same module, if the linker has had it printed.
  std::string text;
};

/// A linker supplies the two ends of the pipeline. The lld drop-in has one, and so have
/// a compiler's device job and `kerf compile`.
class Linker {
public:
  virtual ~Linker() = default;

  /// Makes one module of the inputs. The module must last as long as the linker.
  virtual Expected<ResolvedModule> resolve() = 0;
  /// Returns an error if the linker would rather not have this module compiled in pieces.
  virtual Error examine(const Index &) { return Error::success(); }
  /// Passes on to the user a warning of the reader's or the back end's.
  virtual void warn(llvm::StringRef warning) = 0;
  /// Makes the code object of the compiled module's objects.
  virtual Error link(std::vector<std::string> objects) = 0;
};

/// Takes the linker's inputs to a code object, and adds each phase and task to the timeline.
/// Disables the cache if the result depends on files that no key covers.
Error runPipeline(Linker &linker, const BackEnd &backEnd, CompileOptions options,
                  Services &services);

} // namespace kerf
