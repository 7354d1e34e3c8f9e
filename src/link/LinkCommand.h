#pragma once

#include "support/Error.h"
#include "target/CodegenOptions.h"

namespace kerf {

/// An lld command line, as far as kerf understands it.
struct LinkCommand {
  struct Argument {
    enum class Kind : uint8_t {
      /// Means the same whether lld is given bitcode or the object made of it.
      Plain,
      Input,
      /// `-lNAME`
      Library,
      /// `-L FOLDER`
      SearchPath,
      /// An option whose value is a file that lld reads.
      Script,
      /// Changes no byte of the output.
      Neutral,
    };
    Kind kind;
    /// As they were written.
    std::vector<std::string> words;
    std::string value;
  };

  /// Less the output's name and the number of partitions.
  std::vector<Argument> arguments;
  std::string output = "a.out";
  /// What `-m` names, if anything.
  std::string emulation;
  CodegenOptions codegen;
  /// It writes or prints more than its output, so its result cannot be replayed.
  bool hasSideOutputs = false;
  bool savesTemps = false;
  /// A response file was left for lld to read.
  bool hasUnreadArguments = false;
  /// One of the arguments that only lld's own optimizer can honour, if there is any.
  std::string optionForOptimizer;
  /// What `-Map` names, if anything.
  std::string mapFile;
  /// Why kerf cannot take the link over; empty if nothing here prevents it.
  std::string obstacle;

  /// Whether the arguments alone show that the link is for AMDGPU.
  bool namesDevice() const { return emulation == "elf64_amdgpu" || codegen.cpu.starts_with("gfx"); }

  /// Of the arguments after any `-flavor gnu`.
  static LinkCommand parse(llvm::ArrayRef<const char *> words);
};

} // namespace kerf
