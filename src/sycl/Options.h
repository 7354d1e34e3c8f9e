#pragma once

#include "support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf::sycl {

enum class SplitMode : uint8_t { None, Source, Kernel, Auto };

/// Says when `SplitMode::Auto` cuts a large source into several images.
enum class Balancing : uint8_t { Never, AheadOfTime, Always };

enum class SpecConstantMode : uint8_t {
  /// The calls that read constants stay as they are.
  Keep,
  /// The calls become SPIR-V specialization constants, which the run-time compiler folds.
  Native,
  /// The calls become loads from a buffer, for ahead-of-time builds.
  Emulation,
  /// The calls become the constants' default values.
  Defaults,
};

/// The numbers are those of `!sycl-esimd-split-status`.
enum class ImageKind : uint8_t { Sycl = 0, Esimd = 1, LinkedBack = 2 };

struct EsimdOptions {
  /// ESIMD code gets images of its own, and is not linked back.
  bool split = false;
  bool lower = false;
  /// If this is false, a kernel's accessors become surfaces.
  bool statelessMemory = true;
};

struct Table {
  /// The table leaves out the images that this target cannot run. With no target, it lists them
  /// all.
  std::string target;
  std::string path;
};

struct OpenMpOptions {
  /// If this is set, the offload entries are gathered in a table of this name.
  std::optional<std::string> entryTable;
  bool sortEntries = false;
  bool makeGlobalsStatic = false;
};

/// Selects the property sets that are written only on request.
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
  Balancing balancing = Balancing::Never;
  /// If this is set, a balanced image has about so many instructions, whatever it copies.
  std::optional<uint64_t> bucketSize;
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

  /// There is at least one table. With `irOnly`, the first one's path names the single file of IR,
  /// and no table is written.
  std::vector<Table> tables;
  bool irOnly = false;
  /// The name of each image's file starts with this prefix.
  std::string prefix;
  bool text = false;
  /// If there is nothing to change, the table names the input and no IR is written.
  bool reuseInput = false;

  unsigned threads = 0;
  WarningHandler warn, note;
};

} // namespace kerf::sycl
