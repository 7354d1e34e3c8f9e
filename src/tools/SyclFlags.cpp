#include "tools/SyclFlags.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {

SyclFlags::SyclFlags() {
  for (StringRef name : {"O0", "O1", "O2", "O3", "Os", "Oz", "force-disable-esimd-opt"})
    ignored.emplace_back(name, cl::Hidden);
}

Error SyclFlags::checkCombinations() const {
  if (ompSimd)
    return makeError("error: kerf does not support -ompoffload-explicit-simd; use the toolchain's "
                     "own sycl-post-link");
  if (specConstants.getNumOccurrences() && specConstants != "native" &&
      specConstants != "emulation")
    return makeError("error: -spec-const takes native or emulation, not '" + specConstants + "'");

  const Switch *sideOutputs[] = {&splitEsimd,      &symbols,         &properties,
                                 &parameterInfo,   &programMetadata, &kernelNames,
                                 &exportedSymbols, &importedSymbols};
  auto isSet = [](const Switch *flag) { return flag->getValue(); };
  bool linksEntries = ompTable.getNumOccurrences();
  if (none_of(sideOutputs, isSet) && split == sycl::SplitMode::None && specConstants.empty() &&
      !deviceGlobals && !lowerEsimd && !linksEntries)
    return makeError("no actions specified; try --help for usage info");

  if (linksEntries && !irOnly && split != sycl::SplitMode::Kernel && !splitEsimd)
    return makeError("error: -ompoffload-link-entries can only be used with -ir-output-only or "
                     "-split=kernel or -split-esimd");
  if (!irOnly)
    return Error::success();
  auto conflict = [](const Twine &flag) {
    return makeError("error: -" + flag + " can't be used with -ir-output-only");
  };
  if (split == sycl::SplitMode::Kernel || split == sycl::SplitMode::Source)
    return conflict("split=");
  if (const Switch **flag = find_if(sideOutputs, isSet); flag != std::end(sideOutputs))
    return conflict((*flag)->ArgStr);
  return defaultValueImages ? conflict(defaultValueImages.ArgStr) : Error::success();
}

void SyclFlags::nameOutputs(sycl::Options &options) const {
  for (StringRef output : outputs) {
    auto [target, path] = output.split(',');
    if (output.contains(','))
      options.tables.push_back({target.str(), path.str()});
    else
      options.tables.push_back({"", output.str()});
  }
  if (outputs.empty()) {
    StringRef suffix = irOnly ? ".out" : ".files";
    options.tables.push_back({"", (sys::path::stem(inputFile) + suffix).str()});
    options.reuseInput = !irOnly && inputFile != "-";
  }

  StringRef first = options.tables.front().path;
  SmallString<128> prefix(outputFolder.empty() ? sys::path::parent_path(first)
                                               : StringRef(outputFolder));
  sys::path::append(prefix, sys::path::stem(first));
  options.prefix = prefix.str();
}

Expected<sycl::Options> SyclFlags::options(const WarningHandler &warnings) const {
  if (Error error = checkCombinations())
    return error;

  sycl::Options options{
      .split = split,
      .defaultValueImages = defaultValueImages,
      .checkImageScope = deviceGlobals,
      .onlyKernelsAreEntryPoints = onlyKernels,
      .imageDependencies = dependencies,
      .deviceLibraryFolder = libraryFolder,
      .esimd = {splitEsimd, lowerEsimd, statelessEsimd},
      .openMp = {.sortEntries = ompSort, .makeGlobalsStatic = ompStatic},
      .symbols = symbols,
      .properties = properties,
      .propertySets = {parameterInfo, programMetadata, kernelNames, exportedSymbols,
                       importedSymbols, deviceGlobals},
      .irOnly = irOnly,
      .text = text,
      .warn = warnings,
  };
  if (specConstants == "native")
    options.specConstants = sycl::SpecConstantMode::Native;
  else if (specConstants == "emulation")
    options.specConstants = sycl::SpecConstantMode::Emulation;
  if (ompTable.getNumOccurrences())
    options.openMp.entryTable =
        ompTable.empty() ? "__omp_offloading_entries_table" : ompTable.getValue();
  else if (ompSort)
    warn(warnings, "-ompoffload-sort-entries ignored without -ompoffload-link-entries");
  if (dependencies && onlyKernels && split != sycl::SplitMode::None)
    warn(warnings, "with -emit-only-kernels-as-entry-points, no image defines the functions that "
                   "-allow-device-image-dependencies imports");

  nameOutputs(options);
  for (const sycl::Table &table : options.tables)
    if (table.path.empty())
      return makeError("error: -o needs the name of a file");
  if (irOnly && !text && !force && options.tables.front().path == "-" &&
      sys::Process::StandardOutIsDisplayed())
    return makeError("error: bitcode would go to the terminal; use -S, or -f to allow it");
  return options;
}

} // namespace kerf
