#pragma once

#include "support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf::sycl {

enum class SplitMode : uint8_t { None, Source, Kernel, Auto };

enum class SpecConstantMode : uint8_t {
  /// The calls stay as they are.
  Keep,
  /// SPIR-V specialization constants, which the run-time compiler folds.
  Native,
  /// Loads from a buffer, for ahead-of-time builds.
  Emulation,
  /// The default values.
  Defaults,
};

/// The numbers are those of `!sycl-esimd-split-status`.
enum class ImageKind : uint8_t { Sycl = 0, Esimd = 1, LinkedBack = 2 };

struct EsimdOptions {
  /// ESIMD code gets images of its own, and is not linked back.
  bool split = false;
  bool lower = false;
  /// If not, accessors become surfaces.
  bool statelessMemory = true;
};

struct Table {
  /// Images that this target cannot run are left out. May be empty.
  std::string target;
  std::string path;
};

struct OpenMpOptions {
  /// The name of the table to gather the offload entries in.
  std::optional<std::string> entryTable;
  bool sortEntries = false;
  bool makeGlobalsStatic = false;
};

/// The property sets that are written only on request.
struct PropertyOptions {
  bool parameterInfo = false;
  bool programMetadata = false;
  bool kernelNames = false;
  bool exportedSymbols = false;
  bool importedSymbols = false;
  bool deviceGlobals = false;
};

struct Options {
  SplitMode split = SplitMode::None;
  SpecConstantMode specConstants = SpecConstantMode::Keep;
  bool defaultValueImages = false;
  bool checkImageScope = false;
  bool onlyKernelsAreEntryPoints = false;
  bool imageDependencies = false;
  std::string deviceLibraryFolder;
  EsimdOptions esimd;
  OpenMpOptions openMp;

  bool symbols = false;
  bool properties = false;
  PropertyOptions propertySets;

  /// At least one. With `irOnly`, the first names the one file of IR, and there is no table.
  std::vector<Table> tables;
  bool irOnly = false;
  /// What the names of the images' files start with.
  std::string prefix;
  bool text = false;
  /// If there is nothing to change, the table names the input and no IR is written.
  bool reuseInput = false;

  unsigned threads = 0;
  WarningHandler warn, note;
};

} // namespace kerf::sycl
