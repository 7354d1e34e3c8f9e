// The programs that compile a piece. In a link, the user's clang only turns bitcode into text and
// back, and lld optimizes and generates code. In a compile, clang does all. For `kerf compile`,
// kerf's own LLVM does, as one more program.

#pragma once

#include "store/Key.h"
#include "support/Scratch.h"
#include "target/CodegenOptions.h"

namespace kerf {

/// How a back end names the assembler's symbols that hold each function's resource figures.
struct FigureSymbols {
  /// A symbol's name is one of these, then the function's name, then one of `suffixes`.
  std::string localPrefix, externalPrefix;
  /// These are those of `figureNames` and `maximumNames` that the back end has.
  std::vector<std::string> suffixes, maxima;

  /// Without symbols the figures are read by gauges: see `Gauges.h`.
  bool areLacking() const { return suffixes.empty(); }
};

/// What a compiler's device job does after its front end.
struct ClangJob {
  /// These are the job's flags for `clang -cc1`, less its input, its output and its action.
  std::vector<std::string> flags;
  bool endsInBitcode = false;

  bool internalizes() const { return llvm::is_contained(flags, "-amdgpu-internalize-symbols"); }
};

struct Toolchain {
  /// kerf's own LLVM reads and writes text itself, and so has no clang.
  std::string clang;
  /// These words start lld as an ELF linker, or else `serveOwnToolchain`.
  std::vector<std::string> lld;
  /// These are the link's options to lld's optimizer, beyond those in `CodegenOptions`.
  std::vector<std::string> optimizerOptions;
  /// With a job, the module comes from that job's front end, and no lld is needed.
  std::optional<ClangJob> job;

  // `identifyToolchain` finds out these two.
  /// These are the files that the two programs load.
  std::vector<std::string> libraries;
  /// lld can write a module's text to a file, which saves a run of clang.
  bool dumpsText = false;

  // `probeToolchain` finds out the rest.
  /// Up to LLVM 18, lld's `emit-llvm` stops before the optimizer.
  bool emitsOptimizedModule = false;
  FigureSymbols figures;
  /// This says why callers cannot be compiled against stand-ins, or is empty if they can.
  std::string obstacleToStandIns;

  static Toolchain own();
  bool isOwn() const { return clang.empty(); }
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

/// With these passes a module is not optimized.
constexpr llvm::StringLiteral noPasses = "no-op-module";

/// Returns the options with which an lld that `dumpsText` writes the module into `scratch`, as it
/// is when `noPasses` runs.
std::vector<std::string> optionsToDump(const Scratch &scratch);
Expected<std::string> readDump(const Scratch &scratch);

/// What the back end of a link is to do with a piece. It leaves every symbol as visible as it is.
struct BackEndJob {
  enum class Code : uint8_t { None, Object, Assembly };
  Code code = Code::Object;
  /// The job is also to give the text of the module, as that is once the passes have run.
  bool printsModule = false;
  /// These are in the syntax of `opt -passes`. If there are none, the link's own optimizer runs.
  std::string passes;
  /// These follow the link's own options for LLVM.
  std::vector<std::string> llvmOptions;
  /// The pass `internalize` spares these names, each of which has a line.
  std::optional<std::string> publicNames;
};

/// The back end's errors are not kerf's, so they are part of the result.
struct BackEndRun {
  bool hasFailed = false;
  std::string messages;
  /// These are empty if the back end has failed.
  std::string code, text;
};

/// `module` is text, or the toolchain's bitcode.
Expected<BackEndRun> runBackEnd(const Toolchain &toolchain, const CodegenOptions &codegen,
                                llvm::StringRef module, BackEndJob job);

/// The own toolchain's program finds its job in these files of its folder, and leaves these.
constexpr llvm::StringLiteral jobFile = "job", moduleFile = "module", codeFile = "code",
                              textFile = "text";

} // namespace kerf
