// How to start the real lld.

#pragma once

#include "support/Scratch.h"

#include <vector>

namespace kerf {

/// The words that start `lld` as an ELF linker. It takes its flavor from its name, which may not be
/// the one that kerf was called by.
std::vector<std::string> asElfLinker(const std::string &lld);

/// Adds `arguments` to the words that start lld; by way of a response file in `scratch`, if they
/// are too long for a command line.
Error appendArguments(std::vector<std::string> &words, llvm::ArrayRef<std::string> arguments,
                      const Scratch &scratch);

} // namespace kerf
