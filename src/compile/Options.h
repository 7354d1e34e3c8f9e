#pragma once

#include "cache/Cache.h"
#include "compile/Timeline.h"
#include "jobs/Jobserver.h"
#include "jobs/Launcher.h"

#include "llvm/IR/GlobalValue.h"

namespace kerf {

/// All that steers code generation, apart from the IR. All of it is in every key.
struct CodegenOptions {
  /// Taken from the module.
  std::string triple;
  std::string cpu;
  /// Such as "+xnack,-sramecc".
  std::string features;
  unsigned level = 2;
  /// For the units that are optimized first.
  unsigned optimizerLevel = 2;
  /// As llc does, add `features` to each function's own. In LTO a function's own replace them.
  bool featuresApplyToFunctions = false;
  /// What `-mllvm` passes on.
  std::vector<std::string> llvmOptions;

  Record toRecord() const;
  static std::optional<CodegenOptions> fromRecord(llvm::ArrayRef<std::string> record);
};

/// Whether an option of LLVM's prints about a compilation or cuts it short, which units cannot
/// imitate.
bool reportsOnCompilation(llvm::StringRef option);

/// A step that follows code generation, and is cached with it.
struct Assembler {
  /// Its path; or empty, if there is no such step.
  std::string ptxas;
};

/// How much of a program the link-time optimizer sees at once.
enum class Optimization : uint8_t { None, Whole, Groups };

struct CompileOptions {
  CodegenOptions codegen;
  Optimization optimization = Optimization::None;
  /// A linker has already made local all that it does not export.
  bool isInternalized = false;
  /// 0 uses every core.
  unsigned threads = 0;
  /// The bytes that this machine's workers may use together. 0 is what is available.
  uint64_t memory = 0;
  /// Starts the other end of a `WorkerProcess`; or, given a path, one that calls `serveBatch`.
  std::vector<std::string> workerCommand;
  /// Limits this machine's workers further. May be null.
  Jobserver *jobserver = nullptr;
  /// Compiles the units elsewhere. May be null.
  std::shared_ptr<Launcher> launcher;
  Journal journal;
  /// Symbols that the linker has given a narrower visibility than their IR has.
  llvm::StringMap<llvm::GlobalValue::VisibilityTypes> visibilities;
  /// False if another program will report the back end's errors, so that they are not seen twice.
  bool quotesErrors = true;
  /// Gets the back end's warnings, whether they come from the cache or not, in the units' order.
  WarningHandler warn;
  /// Called from any thread, one call at a time. May be empty.
  std::function<void(size_t done, size_t units)> progress;
};

} // namespace kerf
