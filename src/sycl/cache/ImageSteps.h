// The per-image cache. A SYCL link runs llvm-spirv, opencl-aot or ocloc once for each image, and
// after an edit most images are the same as before:
//
//   recognize the command line -> hash what the result depends on -> replay it, or run and keep it
//
// Only a call that is known to turn one image into one file is cached. Any other, even one with a
// single unknown option, is left to the real tool.

#pragma once

#include "steps/Step.h"
#include "sycl/cache/ImageTool.h"

namespace kerf::sycl {

/// Returns the step in which `command` runs the real `tool`. It has a cache policy only if the call
/// may be cached.
Step stepForImage(const ImageTool &tool, llvm::ArrayRef<std::string> command, bool usesCache);

/// A command for one image, which stands for those of all the others.
struct ImagePattern {
  std::vector<std::string> command;
  /// These parts of its words are the paths of the image and of the output.
  std::string input, output;
};

/// Intel's drivers run a tool on one image after another. These steps run it on all at once. The
/// outputs are named `start`, a number and `extension`, and their paths are added to `list`.
StepGraph stepsForImages(const ImageTool &tool, const ImagePattern &pattern,
                         llvm::ArrayRef<std::string> inputs, const llvm::Twine &start,
                         llvm::StringRef extension, bool usesCache, std::string &list);

/// Returns the steps that fill the cache for the calls which follow `command` in a link under the
/// new offload driver. That has the same options for each image of a table. `folder` belongs to the
/// link. If the steps fail, each call only has to do its own work.
StepGraph workAhead(const ImageTool &tool, llvm::ArrayRef<std::string> command,
                    llvm::StringRef folder);

} // namespace kerf::sycl
