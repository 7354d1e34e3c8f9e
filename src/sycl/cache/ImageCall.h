// The command lines with which llvm-spirv, opencl-aot and ocloc turn one image into one file.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf::sycl {

struct ImageCall {
  std::string input, output;
  /// The arguments, without the names of the input and the output.
  std::vector<std::string> options;
};

struct ImageSyntax;
extern const ImageSyntax llvmSpirvSyntax, openClAotSyntax, oclocSyntax;

/// Parses a command line. Returns nothing unless the input is an image, and every argument is known
/// to touch no other file.
std::optional<ImageCall> recognize(const ImageSyntax &syntax,
                                   llvm::ArrayRef<std::string> arguments);

/// Whether a setting's name suggests that it dumps, logs, or reads files or further options.
bool asksForMore(llvm::StringRef name);

} // namespace kerf::sycl
