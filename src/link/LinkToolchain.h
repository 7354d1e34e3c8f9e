#pragma once

#include "settings/Settings.h"
#include "store/Cache.h"
#include "support/Scratch.h"
#include "toolchain/Toolchain.h"

#include <vector>

namespace kerf {

/// Completes a toolchain that has only its lld, and perhaps its clang and the link's options, and
/// identifies it. It is yet to be probed. An error says why it cannot be served.
Expected<Toolchain> findLinkToolchain(Toolchain toolchain, const Settings &settings, Cache &cache);

/// The words that start `lld` as an ELF linker. It takes its flavor from its name, which may not be
/// the one that kerf was called by.
std::vector<std::string> asElfLinker(const std::string &lld);

/// Adds `arguments` to the words that start lld; by way of a response file in `scratch`, if they
/// are too long for a command line.
Error appendArguments(std::vector<std::string> &words, llvm::ArrayRef<std::string> arguments,
                      const Scratch &scratch);

} // namespace kerf
