#pragma once

#include "sycl/Options.h"

#include "llvm/Support/CommandLine.h"

#include <deque>

namespace kerf {

/// Declares the flags of sycl-post-link.
class SyclFlags {
public:
  SyclFlags();

  /// Call this after the flags are parsed. An error's message must be printed as it is, to match
  /// Intel's tool.
  Expected<sycl::Options> options(const WarningHandler &warnings) const;
  const std::string &input() const { return inputFile; }

private:
  using Switch = llvm::cl::opt<bool>;
  using Text = llvm::cl::opt<std::string>;
  using desc = llvm::cl::desc; // NOLINT(readability-identifier-naming): LLVM's name.

  Error checkCombinations() const;
  void nameOutputs(sycl::Options &options) const;

  Text inputFile{llvm::cl::Positional, desc("<input bitcode file>"), llvm::cl::init("-")};
  llvm::cl::list<std::string> outputs{
      "o", llvm::cl::value_desc("[target,]file"),
      desc("A table of the images that the target can run; may be repeated")};
  Text outputFolder{"out-dir", llvm::cl::value_desc("folder"), desc("Where the images' files go")};
  Text libraryFolder{"device-lib-dir", llvm::cl::value_desc("folder"),
                     desc("Where the bfloat16 libraries are")};
  Switch irOnly{"ir-output-only", desc("Write one file of IR, and no table")};
  Switch text{"S", desc("Write IR as text")};
  Switch force{"f", desc("Write bitcode even to a terminal")};

  llvm::cl::opt<sycl::SplitMode> split{
      "split", desc("How to split the module"), llvm::cl::init(sycl::SplitMode::None),
      llvm::cl::values(clEnumValN(sycl::SplitMode::Source, "source", "By source file and needs"),
                       clEnumValN(sycl::SplitMode::Kernel, "kernel", "An image for each kernel"),
                       clEnumValN(sycl::SplitMode::Auto, "auto", "As by source"))};
  Text specConstants{
      "spec-const", llvm::cl::value_desc("native|emulation"),
      desc("Lower specialization constants to those of SPIR-V, or to loads from a buffer")};
  Switch defaultValueImages{"generate-device-image-default-spec-consts",
                            desc("Add a copy of each image, with its constants' default values")};
  Switch onlyKernels{"emit-only-kernels-as-entry-points",
                     desc("Do not make SYCL_EXTERNAL functions entry points")};
  Switch dependencies{"allow-device-image-dependencies",
                      desc("Let an image import functions from another")};
  Switch deviceGlobals{"device-globals", desc("Describe and check device globals")};

  Switch symbols{"symbols", desc("Write each image's entry points")};
  Switch properties{"properties", desc("Write each image's properties")};
  Switch parameterInfo{"emit-param-info", desc("Add the kernel parameters that were removed")};
  Switch programMetadata{"emit-program-metadata", desc("Add program metadata")};
  Switch kernelNames{"emit-kernel-names", desc("Add the kernels' names")};
  Switch exportedSymbols{"emit-exported-symbols", desc("Add the exported functions")};
  Switch importedSymbols{"emit-imported-symbols", desc("Add the imported functions")};

  Switch splitEsimd{"split-esimd", desc("Keep ESIMD code in images of its own")};
  Switch lowerEsimd{"lower-esimd", desc("Lower ESIMD code")};
  Switch statelessEsimd{"lower-esimd-force-stateless-mem", llvm::cl::init(true), llvm::cl::Hidden};

  Text ompTable{"ompoffload-link-entries", llvm::cl::ValueOptional, llvm::cl::value_desc("name"),
                desc("Gather OpenMP's offload entries in one table")};
  Switch ompSort{"ompoffload-sort-entries", desc("Sort that table by name")};
  Switch ompStatic{"ompoffload-make-globals-static", desc("Make the entries' variables internal")};
  Switch ompSimd{"ompoffload-explicit-simd", desc("Not supported")};

  /// These flags are accepted, and have no effect.
  std::deque<Switch> ignored;
};

} // namespace kerf
