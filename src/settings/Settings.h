#pragma once

#include "support/Error.h"

#include "llvm/ADT/StringMap.h"

namespace kerf {

// A kerf sets these variables for the kerfs that its programs may start.

/// This is the id that all processes of one command share.
constexpr char commandVariable[] = "KERF_COMMAND";
/// The program runs in a slot that is counted already.
constexpr char slotVariable[] = "KERF_HAS_SLOT";
/// A SYCL link runs the program. If the drop-ins are to work ahead, this is a folder for that.
constexpr char syclLinkVariable[] = "KERF_SYCL_LINK";

/// A real tool, which the user may have named.
struct NamedTool {
  llvm::StringRef variable;
  /// This is empty if the user has not.
  std::string program;
};

/// All that the user has set in variables and files, or a calling kerf has. A command's flags may
/// then change it.
struct Settings {
  /// The cache is off if this is empty.
  std::string cacheFolder;
  uint64_t cacheSize = UINT64_MAX;
  /// This is the URL of a server that keeps entries too, or is empty. It may hold a password.
  std::string remote;
  std::string remoteToken, remoteCaFile;
  bool remoteIsReadOnly = false;
  /// Every command is to run unchanged.
  bool isDisabled = false;
  /// The plain command is to run too, and its kernels are to be compared with kerf's.
  bool checks = false;
  /// If this is 0, there is a thread for each core that this process may use.
  unsigned threads = 0;
  /// If this is 0, the steps may use the memory that is available.
  uint64_t memory = 0;
  /// The paused front ends may use this many bytes together. By default that depends on the
  /// machine.
  std::optional<uint64_t> pauseMemory;
  uint64_t pauseSeconds = 0;
  std::string launcher, workFolder;
  std::string statsFile, traceFile;
  /// The command is to say why each bucket missed the cache.
  bool explains = false;
  /// With neither of these, kernels are optimized apart unless they are OpenMP's.
  bool optimizesWhole = false, optimizesApart = false;
  bool isSupervised = true;
  std::optional<uint64_t> bucketSize;
  /// This says whether the user wants balanced SYCL images.
  std::optional<bool> balancesImages;
  /// These programs, with colons between, only add flags to a compiler.
  std::string wrappers;
  /// This maps a variable such as KERF_LLD to its value.
  llvm::StringMap<std::string> tools;

  std::string commandId;
  bool hasSlot = false;
  std::optional<std::string> syclLinkFolder;

  /// This says what is wrong with the first bad value, if there is one. A command that is only
  /// passed on does not mind.
  std::string problem;

  /// This works before static constructors have run.
  static Settings read();
  Error check() const { return problem.empty() ? Error::success() : makeError(problem); }
  NamedTool tool(llvm::StringRef name) const { return {name, tools.lookup(name)}; }
};

/// A setting as `kerf config` shows it.
struct ShownSetting {
  std::string key, value;
  /// This is a variable's name, or a file and a line. It is empty for a default.
  std::string source;
};
std::vector<ShownSetting> showSettings();

/// Takes bytes, or a size such as 5G, 5GB or 5 GiB. An error speaks of `name`.
Expected<uint64_t> parseSize(llvm::StringRef text, llvm::StringRef name);

} // namespace kerf
