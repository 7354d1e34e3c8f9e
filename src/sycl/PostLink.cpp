// The post-link runs between the link of a SYCL program's device code and its translation to
// SPIR-V:
//
//   categorize the entry points -> find each category's contents -> in parallel, for each image:
//   set linkages, separate and lower ESIMD code, lower specialization constants, clean up, write
//   IR, symbols and properties

#include "sycl/PostLink.h"

#include "ir/Indexer.h"
#include "ir/PieceExtractor.h"
#include "sycl/Annotations.h"
#include "sycl/CleanUp.h"
#include "sycl/Contents.h"
#include "sycl/DeviceLibraries.h"
#include "sycl/ImageFiles.h"
#include "sycl/Matrices.h"
#include "sycl/OpenMp.h"
#include "sycl/Properties.h"
#include "sycl/Sanitizers.h"
#include "sycl/StableBytes.h"
#include "sycl/Toolchain.h"
#include "sycl/esimd/Halves.h"
#include "sycl/esimd/InvokeSimd.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Constants.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

struct PlannedImage {
  /// Entry points are kept by name, because the input's symbols cannot be looked at during
  /// extraction.
  std::vector<std::string> entryPoints;
  SpecConstantMode specConstants;
  bool hasEsimd = false;
};

struct FinishedImage {
  std::vector<std::string> undefinedFunctions;
  bool needsBfloat16 = false;
  bool isLinkedBack = false;
};

bool needsRewrites(const Module &module, const Options &options) {
  return !sanitizerOf(module).empty() || hasMatrixCode(module) ||
         any_of(module, esimd::isInvokeSimd) || options.openMp.entryTable ||
         options.openMp.makeGlobalsStatic;
}

class PostLinker {
public:
  PostLinker(NativeProgram &program, const Options &options, OutputFiles &output)
      : program(program), options(options), inputName(program.source().name()),
        files(options, output) {}

  Error run();

private:
  Error planImages(ArrayRef<Bucket> buckets);
  void addImage(PieceLayout contents, const Category &category, SpecConstantMode mode,
                const std::vector<bool> &readers);
  Error finishImage(size_t number, Module &module);
  Error finishEsimdImage(size_t number, const Module &borrowed, ArrayRef<std::string> entryPoints);
  Error writeImage(size_t number, Module &module, ImageKind kind, ArrayRef<std::string> entryNames);
  void reportWarnings() const;
  Error addBfloat16Libraries();

  NativeProgram &program;
  const Options &options;
  std::string inputName;
  ImageFiles files;

  /// The layout's pieces and the three vectors are all indexed by the image's number.
  Layout layout;
  std::vector<PlannedImage> images;
  std::vector<FinishedImage> finished;
  std::vector<ImageFiles::Rows> rows;
  bool reusesInput = false;
};

void PostLinker::addImage(PieceLayout contents, const Category &category, SpecConstantMode mode,
                          const std::vector<bool> &readers) {
  images.push_back({.specConstants = mode});
  for (Member &member : contents.members) {
    member.editable = member.isDefined() && readers[member.symbol];
    if (auto *function = dyn_cast<Function>(&program.global(member.symbol)))
      images.back().hasEsimd |= hasNote(*function, Note::ExplicitSimd);
  }
  layout.pieces.push_back(std::move(contents));
  for (SymbolId entry : category)
    images.back().entryPoints.push_back(program.index()[entry].name);
}

Error PostLinker::planImages(ArrayRef<Bucket> buckets) {
  auto readersIn = [&](SpecConstantMode mode) {
    return program.findUsersOf(
        [&](const Function &callee) { return readsSpecConstant(callee, mode); });
  };
  std::vector<bool> readers = readersIn(options.specConstants);
  std::vector<bool> allReaders = readersIn(SpecConstantMode::Defaults);
  auto readsConstants = [&](Member member) {
    return member.isDefined() && allReaders[member.symbol];
  };

  ContentsFinder finder(program, options);
  for (const Bucket &bucket : buckets) {
    const Category &category = bucket.entryPoints;
    Expected<PieceLayout> contents = finder.find(bucket);
    if (!contents)
      return fileError(inputName, toString(contents.takeError()));
    addImage(std::move(*contents), category, options.specConstants, readers);
    if (options.defaultValueImages && any_of(layout.pieces.back().members, readsConstants))
      addImage(layout.pieces.back(), category, SpecConstantMode::Defaults, allReaders);
  }

  reusesInput = options.reuseInput && images.size() == 1 && !images.front().hasEsimd &&
                !finder.dropsListEntries() && !is_contained(readers, true) &&
                !needsRewrites(program.module(), options);
  if (reusesInput)
    warn(options.note, "no modifications to the input LLVM IR have been made");
  return Error::success();
}

void recordKind(Module &module, ImageKind kind) {
  LLVMContext &context = module.getContext();
  NamedMDNode *status = module.getOrInsertNamedMetadata("sycl-esimd-split-status");
  status->clearOperands();
  status->addOperand(MDTuple::get(context, ConstantAsMetadata::get(ConstantInt::get(
                                               Type::getInt8Ty(context), to_underlying(kind)))));
}

std::vector<Function *> functionsNamed(ArrayRef<std::string> names, const Module &module) {
  std::vector<Function *> functions;
  for (const std::string &name : names)
    if (Function *function = module.getFunction(name))
      functions.push_back(function);
  return functions;
}

Error PostLinker::writeImage(size_t number, Module &module, ImageKind kind,
                             ArrayRef<std::string> entryNames) {
  SpecConstantMode mode = images[number].specConstants;
  bool hasDefaultValues = mode == SpecConstantMode::Defaults;
  std::vector<Function *> entryPoints = functionsNamed(entryNames, module);
  // An image with default values exports only kernels, because the image that it copies already
  // exports the other functions.
  std::erase_if(entryPoints, [&](const Function *entry) {
    return !isKernel(*entry) && (hasDefaultValues || entry->hasLocalLinkage());
  });
  Expected<std::vector<SpecConstant>> constants = lowerSpecConstants(module, mode);
  if (!constants)
    return fileError(inputName, toString(constants.takeError()));
  removeUnused(module);

  FinishedImage &facts = finished[number];
  if (options.split != SplitMode::None && !options.imageDependencies && !hasDefaultValues)
    append_range(facts.undefinedFunctions, findUndefinedFunctions(module));
  facts.isLinkedBack = kind == ImageKind::LinkedBack;
  Requirements requirements = Requirements::of(module, entryPoints);
  UniqueIds uniqueIds;
  if (!options.irOnly) {
    recordKind(module, kind);
    if (!reusesInput)
      uniqueIds = stabilize(module);
  }

  Image image{module, options, entryPoints, *constants, requirements, hasDefaultValues, kind};
  auto runsOn = [&](StringRef target) { return requirements.areMetBy(target); };
  auto print = [&](StringRef target, raw_ostream &stream) {
    // The code has been written by now, and the properties need the true names.
    restore(uniqueIds);
    image.target = target;
    printProperties(image, stream);
  };
  StringRef existingCode = reusesInput ? StringRef(inputName) : "";
  return files.writeImage(number, {module, existingCode, entryPoints, kind, runsOn, print},
                          rows[number]);
}

/// ESIMD lowering changes the whole image, so it works on a copy in a context of its own.
Error PostLinker::finishEsimdImage(size_t number, const Module &borrowed,
                                   ArrayRef<std::string> entryPoints) {
  SmallString<0> bitcode;
  writeBitcode(borrowed, bitcode);
  LLVMContext context;
  Expected<std::unique_ptr<Module>> copy = parseBitcodeFile({bitcode, ""}, context);
  if (!copy)
    return copy.takeError();
  auto halves = esimd::separateAndLower(std::move(*copy), entryPoints, options);
  if (!halves)
    return options.irOnly ? halves.takeError() : fileError(inputName, toString(halves.takeError()));
  for (esimd::Half &half : *halves)
    if (Error error = writeImage(number, *half.module, half.kind, half.entryPoints))
      return error;
  return Error::success();
}

Error PostLinker::finishImage(size_t number, Module &module) {
  const PlannedImage &planned = images[number];
  setLinkages(module, functionsNamed(planned.entryPoints, module), options);
  finished[number].needsBfloat16 = any_of(module, [](const Function &function) {
    return function.isDeclaration() && isBfloat16Conversion(function);
  });
  return planned.hasEsimd ? finishEsimdImage(number, module, planned.entryPoints)
                          : writeImage(number, module, ImageKind::Sycl, planned.entryPoints);
}

void PostLinker::reportWarnings() const {
  if (options.split == SplitMode::Kernel &&
      any_of(finished, std::mem_fn(&FinishedImage::isLinkedBack)))
    warn(options.warn,
         "without -split-esimd, ESIMD code is linked back into the images of the SYCL "
         "kernels that use it, though the split is per-kernel");
  for (const FinishedImage &image : finished)
    for (const std::string &name : image.undefinedFunctions)
      warn(options.warn, "Undefined function " + name + " found in " + inputName +
                             ". This may result in runtime errors.");
}

Error PostLinker::addBfloat16Libraries() {
  if (options.deviceLibraryFolder.empty() ||
      none_of(finished, std::mem_fn(&FinishedImage::needsBfloat16)))
    return Error::success();
  for (const Bfloat16Library &library : bfloat16Libraries) {
    SmallString<128> path(options.deviceLibraryFolder);
    sys::path::append(path, library.file);
    LLVMContext context;
    SMDiagnostic problem;
    std::unique_ptr<Module> module = parseIRFile(path, problem, context);
    if (!module) {
      warn(options.note,
           "fail to load bfloat16 device library modules: " + path + ": " + problem.getMessage());
      continue;
    }
    auto runsOn = [](StringRef) { return true; };
    auto print = [&](StringRef, raw_ostream &stream) {
      printLibraryProperties(*module, library.isNative, stream);
    };
    rows.emplace_back();
    if (Error error = files.writeImage(
            rows.size() - 1, {*module, "", {}, ImageKind::Sycl, runsOn, print}, rows.back()))
      return error;
  }
  return Error::success();
}

Error PostLinker::run() {
  for (unsigned thread = 0; thread < program.threads(); ++thread)
    registerNotes(program.workspace(thread).module().getContext());

  std::vector<Category> categories = categorizeEntryPoints(program, options);
  if (options.checkImageScope)
    if (Error error = checkImageScope(program, categories))
      return error;
  if (Error error = planImages(formBuckets(program, std::move(categories), options)))
    return error;
  if (!options.irOnly) {
    program.forgetBuildNumbers();
    for (unsigned thread = 0; thread < program.threads(); ++thread)
      forgetTypeNames(program.workspace(thread).module());
  }

  finished.resize(images.size());
  rows.resize(images.size());
  if (Error error = extractPieces(program, layout, DebugInfo::Used,
                                  [&](size_t number, PieceExtractor &image) {
                                    return finishImage(number, image.module());
                                  }))
    return error;
  reportWarnings();
  if (options.irOnly)
    return Error::success();
  if (Error error = addBfloat16Libraries())
    return error;
  return files.writeTables(rows);
}

} // namespace

Expected<std::unique_ptr<NativeProgram>> loadProgram(MemoryBufferRef input, const Options &options,
                                                     const Journal &journal) {
  Expected<Source> source = Source::fromBuffer(input, options.warn, nullptr, journal);
  if (!source)
    return source.takeError();
  if (!options.text)
    if (Error error =
            checkToolchain(source->name(), source->producer(), LLVM_VERSION_MAJOR, options.warn))
      return error;

  std::unique_ptr<NativeProgram> program;
  if (Error error =
          NativeProgram::load(std::move(*source), options.threads, options.warn).moveInto(program))
    return error;
  auto rewrite = [&](Module &module) {
    exposeSanitizerTable(module);
    rewriteMatrixCode(module);
    esimd::rewriteInvokeSimd(module);
    return linkOffloadEntries(module, options.openMp);
  };
  if (needsRewrites(program->module(), options))
    if (Error error = NativeProgram::rewrite(program, options.warn, rewrite))
      return error;
  return program;
}

Error postLink(NativeProgram &program, const Options &options, OutputFiles &output) {
  return PostLinker(program, options, output).run();
}

} // namespace kerf::sycl
