#pragma once

#include "compile/Options.h"
#include "compile/Services.h"

namespace kerf {

enum class Engine : uint8_t { Native, Portable };

llvm::StringRef nameOf(Engine engine);

/// All that the choice of an engine depends on.
struct EngineQuestion {
  /// These words start the real lld as an ELF linker.
  std::vector<std::string> lld;
  /// If this is empty, the clang that goes with that lld is looked for.
  std::string clang;
  /// The options must have the triple of the inputs.
  CodegenOptions codegen;
  /// See `Toolchain::optimizerOptions`.
  std::vector<std::string> optimizerOptions;
  /// If another LLVM than kerf's own wrote one of the inputs, this says so.
  std::string foreignInput;
  /// The user may have chosen.
  std::optional<Engine> forced;
};

struct EngineChoice {
  /// The portable engine has a toolchain, and the native one has none.
  std::optional<Toolchain> toolchain;
  /// This says why the native engine was not chosen.
  std::string reason;

  Engine engine() const { return toolchain ? Engine::Portable : Engine::Native; }
};

/// Chooses the native engine for the very lld that kerf was built with, and the portable one for
/// any other. An error says why neither can serve.
Expected<EngineChoice> chooseEngine(const EngineQuestion &question, Services &services);

} // namespace kerf
