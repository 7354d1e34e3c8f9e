// The user's own clang and lld, as the portable engine runs them. In a link, clang only turns
// bitcode into text and back, and lld optimizes and generates code. In a compile, clang does all.

#pragma once

#include "cache/Key.h"
#include "support/Scratch.h"
#include "target/CodegenOptions.h"

namespace kerf {

/// How a back end names the assembler's symbols that hold each function's resource figures.
struct FigureSymbols {
  /// A symbol's name is one of these, then the function's name, then one of `suffixes`.
  std::string localPrefix, externalPrefix;
  /// These are those of `figureNames` and `maximumNames` that the back end has.
  std::vector<std::string> suffixes, maxima;
};

/// What a compiler's device job does after its front end.
struct ClangJob {
  /// These are the job's flags for `clang -cc1`, less its input, its output and its action.
  std::vector<std::string> flags;
  bool endsInBitcode = false;

  bool internalizes() const { return llvm::is_contained(flags, "-amdgpu-internalize-symbols"); }
};

struct Toolchain {
  std::string clang;
  /// These words start lld as an ELF linker.
  std::vector<std::string> lld;
  /// These are the link's options to lld's optimizer, beyond those in `CodegenOptions`.
  std::vector<std::string> optimizerOptions;
  /// With a job, the module comes from that job's front end, and no lld is needed.
  std::optional<ClangJob> job;

  // `probeToolchain` finds out the rest.
  /// These are the files that the two programs load.
  std::vector<std::string> libraries;
  /// Up to LLVM 18, lld's `emit-llvm` stops before the optimizer.
  bool emitsOptimizedModule = false;
  FigureSymbols figures;
  /// This says why callers cannot be compiled against stand-ins, or is empty if they can.
  std::string obstacleToStandIns;

  /// Returns a key that changes with any of the above but the job, and with the contents of the
  /// files.
  Key key() const;
  Record toRecord() const;
  static std::optional<Toolchain> fromRecord(Record record);
};

/// Returns the text that `clang` makes of a module, which may be bitcode or text. A warning is an
/// error too, because clang warns when it drops debug info.
Expected<std::string> printModule(const std::string &clang, llvm::StringRef module,
                                  bool isVerified = false);
/// This does not verify the module, since lld does.
Expected<std::string> assembleModule(const std::string &clang, llvm::StringRef text);

/// lld's errors are not kerf's, so they are part of the result.
struct LldRun {
  bool hasFailed = false;
  std::string messages;
  /// The output is empty if lld has failed.
  std::string output;
};

enum class LldOutput : uint8_t { Object, Assembly, OptimizedBitcode };

/// Has lld compile `bitcode` alone, and leave every symbol as visible as it is. `options` follow
/// the link's own.
Expected<LldRun> compileWithLld(const Toolchain &toolchain, const CodegenOptions &codegen,
                                llvm::StringRef bitcode, LldOutput output,
                                llvm::ArrayRef<std::string> options = {});

/// With this option lld generates code and does not optimize.
constexpr llvm::StringLiteral withoutOptimizer = "--lto-newpm-passes=no-op-module";

} // namespace kerf
