#pragma once

#include "split/Splitter.h"
#include "support/Error.h"
#include "target/CodegenOptions.h"

namespace kerf {

/// An lld command line, as far as kerf understands it.
struct LinkCommand {
  struct Argument {
    enum class Kind : uint8_t {
      /// The argument means the same whether lld is given bitcode or the object made from it.
      Plain,
      Input,
      /// The argument is `-lNAME`.
      Library,
      /// The argument is `-L FOLDER`.
      SearchPath,
      /// The argument is an option whose value is a file that lld reads.
      Script,
      /// The argument changes no byte of the output.
      Neutral,
    };
    Kind kind;
    /// Holds the argument's words as they were written.
    std::vector<std::string> words;
    std::string value;
  };

  /// Holds every argument except the output's name and the number of partitions.
  std::vector<Argument> arguments;
  std::string output = "a.out";
  /// Holds the value of `-m`, or is empty.
  std::string emulation;
  CodegenOptions codegen;
  /// The link's result cannot be replayed from the cache, because it writes or prints more than its
  /// output, or has a random build id.
  bool hasSideOutputs = false;
  /// kerf could not read a response file, and left it for lld.
  bool hasUnreadArguments = false;
  /// Holds an argument that only lld's own optimizer can honour, or is empty if there is none.
  std::string optionForOptimizer;
  /// Holds the arguments that steer lld's optimizer, and that `codegen` has no place for.
  std::vector<std::string> optimizerOptions;
  /// Holds the value of `-Map`, or is empty.
  std::string mapFile;
  /// Says why kerf cannot take the link over. It is empty if no argument prevents that.
  std::string obstacle;

  /// Returns whether the arguments alone show that the link is for AMDGPU.
  bool namesDevice() const { return emulation == "elf64_amdgpu" || codegen.cpu.starts_with("gfx"); }

  /// Parses lld's arguments, less any leading `-flavor gnu`.
  static LinkCommand parse(llvm::ArrayRef<std::string> words);
};

} // namespace kerf
