// The programs that a SYCL link runs on each image, and what their results depend on.

#pragma once

#include "store/Key.h"
#include "sycl/cache/ImageCall.h"

namespace kerf::sycl {

struct ImageTool {
  llvm::StringLiteral name;
  /// The environment variable that names the real tool.
  llvm::StringLiteral variable;
  const ImageSyntax &syntax;
  /// The tool only turns bitcode into SPIR-V. It copies strings as they are, and adds no path.
  bool translates = false;
  /// The prefixes of the environment variables that steer the tool.
  llvm::ArrayRef<llvm::StringRef> steering = {};
  /// Adds to the key whatever else the result depends on. Returns false if that cannot be known.
  bool (*addSetup)(Key &, llvm::StringRef program, const ImageCall &) = nullptr;
};

/// Returns the tool whose name starts `fileName`, as in llvm-spirv-21, or null.
const ImageTool *imageToolNamed(llvm::StringRef fileName);

constexpr llvm::StringLiteral hiddenIdStart = "uid#";

/// The compiles' ids that a key lacks, and how often they stand in the image.
struct HiddenIds {
  std::vector<std::string> ids;
  size_t count = 0;
};

/// Hashes what the result of `call` is known to depend on before `program` runs. Returns nothing if
/// the call must not be cached.
std::optional<Key> keyOf(const ImageTool &tool, llvm::StringRef program, const ImageCall &call,
                         HiddenIds &hidden);

/// Returns the files that a run depended on, given the `libraries` that it loaded. Returns nothing
/// if those files ask for more than the output, so that the run must not be cached.
std::optional<std::vector<std::string>> dependenciesOf(llvm::ArrayRef<std::string> libraries);

} // namespace kerf::sycl
