// The step between the link of a SYCL program's device code and its translation to SPIR-V:
//
//   group the entry points -> find each group's contents -> in parallel, for each image:
//   set linkages, lower specialization constants, clean up, write IR, symbols and properties

#include "sycl/PostLink.h"

#include "ir/Extract.h"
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
#include "target/Target.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Constants.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

struct PlannedImage {
  /// By name, since symbols cannot be looked at during extraction.
  std::vector<std::string> entryPoints;
  SpecConstantMode specConstants;
};

struct FinishedImage {
  std::vector<std::string> undefinedFunctions;
  bool needsBfloat16 = false;
};

bool needsRewrites(const Module &module, const Options &options) {
  return !sanitizerOf(module).empty() || hasMatrixCode(module) || options.openMp.entryTable ||
         options.openMp.makeGlobalsStatic;
}

Error refuseEsimd(const Index &index) {
  for (const Symbol &symbol : index.symbols) {
    auto *function = dyn_cast<Function>(symbol.global);
    if (function && function->getName().contains("__builtin_invoke_simd"))
      return makeError("kerf does not support invoke_simd; use the toolchain's own sycl-post-link");
    if (function && hasNote(*function, Note::ExplicitSimd))
      return makeError("kerf does not support ESIMD, which '" + function->getName() +
                       "' is; use the toolchain's own sycl-post-link");
  }
  return Error::success();
}

class PostLinker {
public:
  PostLinker(Program &program, const Options &options, OutputFiles &output)
      : program(program), options(options), inputName(program.source().name()),
        files(options, output) {}

  Error run();

private:
  void planImages(ArrayRef<Group> groups);
  void addImage(PartLayout contents, const Group &group, SpecConstantMode mode,
                const std::vector<bool> &readers);
  Error finishImage(size_t number, Module &module);
  void warnOfUndefinedFunctions() const;
  Error addBfloat16Libraries();

  Program &program;
  const Options &options;
  std::string inputName;
  ImageFiles files;

  /// These run in step.
  Layout layout;
  std::vector<PlannedImage> images;
  std::vector<FinishedImage> finished;
  std::vector<ImageFiles::Rows> rows;
  bool reusesInput = false;
};

void PostLinker::addImage(PartLayout contents, const Group &group, SpecConstantMode mode,
                          const std::vector<bool> &readers) {
  for (Member &member : contents.members)
    member.editable = member.isDefined() && readers[member.symbol];
  layout.parts.push_back(std::move(contents));
  images.push_back({.specConstants = mode});
  for (SymbolId entry : group)
    images.back().entryPoints.push_back(program.index()[entry].name().str());
}

void PostLinker::planImages(ArrayRef<Group> groups) {
  auto readersIn = [&](SpecConstantMode mode) {
    return program.findUsersOf(
        [&](const Function &callee) { return readsSpecConstant(callee, mode); });
  };
  std::vector<bool> readers = readersIn(options.specConstants);
  std::vector<bool> allReaders = readersIn(SpecConstantMode::Defaults);
  auto readsConstants = [&](Member member) {
    return member.isDefined() && allReaders[member.symbol];
  };

  ContentsFinder finder(program.index(), program.module(), options);
  for (const Group &group : groups) {
    addImage(finder.find(group), group, options.specConstants, readers);
    if (options.defaultValueImages && any_of(layout.parts.back().members, readsConstants))
      addImage(layout.parts.back(), group, SpecConstantMode::Defaults, allReaders);
  }

  reusesInput = options.reuseInput && images.size() == 1 && !finder.dropsListEntries() &&
                !is_contained(readers, true) && !needsRewrites(program.module(), options);
  if (reusesInput)
    warn(options.note, "no modifications to the input LLVM IR have been made");
}

void markAsWithoutEsimd(Module &module) {
  LLVMContext &context = module.getContext();
  NamedMDNode *status = module.getOrInsertNamedMetadata("sycl-esimd-split-status");
  status->clearOperands();
  status->addOperand(MDTuple::get(
      context, ConstantAsMetadata::get(ConstantInt::get(Type::getInt8Ty(context), 0))));
}

Error PostLinker::finishImage(size_t number, Module &module) {
  const PlannedImage &planned = images[number];
  std::vector<Function *> entryPoints;
  for (const std::string &name : planned.entryPoints)
    if (Function *entry = module.getFunction(name))
      entryPoints.push_back(entry);
  setLinkages(module, entryPoints, options);
  bool hasDefaultValues = planned.specConstants == SpecConstantMode::Defaults;
  // The image that a default-value image copies exports its functions already.
  std::erase_if(entryPoints, [&](const Function *entry) {
    return !isKernel(*entry) && (hasDefaultValues || entry->hasLocalLinkage());
  });

  Expected<std::vector<SpecConstant>> constants = lowerSpecConstants(module, planned.specConstants);
  if (!constants)
    return fileError(inputName, toString(constants.takeError()));
  removeUnused(module);
  if (!options.irOnly) {
    markAsWithoutEsimd(module);
    if (!reusesInput)
      stabilize(module);
  }

  if (options.split != SplitMode::None && !options.imageDependencies && !hasDefaultValues)
    finished[number].undefinedFunctions = findUndefinedFunctions(module);
  finished[number].needsBfloat16 = any_of(module, [](const Function &function) {
    return function.isDeclaration() && isBfloat16Conversion(function);
  });

  Image image{
      module,          options, entryPoints, *constants, Requirements::of(module, entryPoints),
      hasDefaultValues};
  auto runsOn = [&](StringRef target) { return image.requirements.areMetBy(target); };
  auto print = [&](StringRef target, raw_ostream &stream) {
    image.target = target;
    printProperties(image, stream);
  };
  StringRef existingCode = reusesInput ? StringRef(inputName) : "";
  return files.writeImage(number, {module, existingCode, entryPoints, runsOn, print})
      .moveInto(rows[number]);
}

void PostLinker::warnOfUndefinedFunctions() const {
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
    Expected<ImageFiles::Rows> written =
        files.writeImage(rows.size(), {*module, "", {}, runsOn, print});
    if (!written)
      return written.takeError();
    rows.push_back(std::move(*written));
  }
  return Error::success();
}

Error PostLinker::run() {
  for (unsigned worker = 0; worker < program.workers(); ++worker)
    registerNotes(program.workspace(worker).module().getContext());
  if (Error error = refuseEsimd(program.index()))
    return fileError(inputName, toString(std::move(error)));

  std::vector<Group> groups = groupEntryPoints(program.index(), options);
  if (options.checkImageScope)
    if (Error error = checkImageScope(program.index(), groups))
      return error;
  planImages(groups);
  if (!options.irOnly) {
    program.forgetBuildNumbers();
    for (unsigned worker = 0; worker < program.workers(); ++worker)
      forgetTypeNames(program.workspace(worker).module());
  }

  finished.resize(images.size());
  rows.resize(images.size());
  if (Error error =
          extractParts(program, layout, DebugInfo::Used,
                       [&](size_t number, Module &module) { return finishImage(number, module); }))
    return error;
  warnOfUndefinedFunctions();
  if (options.irOnly)
    return Error::success();
  if (Error error = addBfloat16Libraries())
    return error;
  return files.writeTables(rows);
}

} // namespace

Expected<std::unique_ptr<Program>> loadProgram(MemoryBufferRef input, const Options &options) {
  Expected<Source> source = Source::fromBuffer(input, options.warn);
  if (!source)
    return source.takeError();
  if (!options.text)
    if (Error error =
            checkToolchain(source->name(), source->producer(), LLVM_VERSION_MAJOR, options.warn))
      return error;

  std::unique_ptr<Program> program;
  if (Error error =
          Program::load(std::move(*source), options.threads, options.warn).moveInto(program))
    return error;
  auto rewrite = [&](Module &module) {
    exposeSanitizerTable(module);
    rewriteMatrixCode(module);
    return linkOffloadEntries(module, options.openMp);
  };
  if (needsRewrites(program->module(), options))
    if (Error error = Program::rewrite(program, options.warn, rewrite))
      return error;
  return program;
}

Error postLink(Program &program, const Options &options, OutputFiles &output) {
  return PostLinker(program, options, output).run();
}

} // namespace kerf::sycl
