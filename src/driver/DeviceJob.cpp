// A device job takes the place of a linker at both ends of the pipeline:
//
//   source -> front end -> text -> buckets -> clang -cc1  -> objects -> merged object
//                                                         -> bitcode -> linked bitcode

#include "driver/DeviceJob.h"

#include "compile/Pipeline.h"
#include "driver/BitcodeBackEnd.h"
#include "driver/DeviceFlags.h"
#include "driver/FlagTable.h"
#include "driver/Messages.h"
#include "support/Demangle.h"
#include "support/OutputFiles.h"
#include "support/Path.h"
#include "target/amdgpu/CodeObjects.h"
#include "text/Placeholders.h"
#include "toolchain/Probe.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral moduleName = "unoptimized.ll";

/// The source has errors, which the result has.
struct FrontEndFailed : ErrorInfo<FrontEndFailed, StringError> {
  FrontEndFailed() : ErrorInfo("the front end failed", inconvertibleErrorCode()) {}

  inline static char ID;
};

class FrontEnd final : public Linker {
public:
  FrontEnd(const Job &job, unsigned llvmVersion, JobStarter start, const CompileOptions &options,
           const Scratch &scratch, Services &services)
      : job(job), llvmVersion(llvmVersion), start(start), options(options), scratch(scratch),
        services(services) {}

  Expected<ResolvedModule> resolve() override;
  void warn(StringRef warning) override {
    messages.push_back(BackEndMessage::fromWarning(warning));
  }
  Error link(std::vector<std::string> objects) override;

  ProcessResult result;

private:
  Error addMessages();

  const Job &job;
  unsigned llvmVersion;
  JobStarter start;
  const CompileOptions &options;
  const Scratch &scratch;
  Services &services;
  std::string module;
  Placeholders placeholders;
  std::vector<BackEndMessage> messages;
};

Expected<ResolvedModule> FrontEnd::resolve() {
  std::string path = scratch.path(moduleName);
  if (Error error =
          start(withAction(job, {"-emit-llvm", "-disable-llvm-passes"}, path)).moveInto(result))
    return error;
  services.timeline.endPhase("front end");
  if (result.status != 0)
    return make_error<FrontEndFailed>();
  if (Error error = readFile(path).moveInto(module))
    return error;

  const ClangJob &rest = *options.job();
  std::vector<Flag> flags = readFlags(job.words);
  placeholders =
      Placeholders::insert(module, {.unitId = lastValue(flags, "-cuid"),
                                    .folder = lastValue(flags, "-fdebug-compilation-dir"),
                                    .endsInText = rest.endsInBitcode});
  // Whether the optimizer internalizes ahead of LTO depends on the release, so that is not assumed.
  bool willInternalize = rest.internalizes() && lastValue(flags, "-flto").empty() &&
                         options.codegen.optimizerLevel > 0;
  return ResolvedModule{{module, lastValue(flags, "-main-file-name")}, !willInternalize};
}

Error FrontEnd::addMessages() {
  if (messages.empty())
    return Error::success();
  for (BackEndMessage &message : messages) {
    placeholders.restoreInText(message.function);
    placeholders.restoreInText(message.line);
    // This warning spells a name as the source does.
    if (size_t at = message.line.find("'" + message.function + "'");
        at != std::string::npos && message.isAboutFrame())
      message.line.replace(at + 1, message.function.size(), readableName(message.function));
  }
  Expected<std::string> original = readFile(scratch.path(moduleName));
  if (!original)
    return original.takeError();
  putInOrder(messages, *original, llvmVersion);
  return addBackEndMessages(result.err, std::move(messages), *original, job, start, scratch);
}

Error FrontEnd::link(std::vector<std::string> objects) {
  if (Error error = addMessages())
    return error;
  std::string &code = objects.front();
  if (options.job()->endsInBitcode) {
    placeholders.restoreInText(code);
    if (Error error = finishBitcode(options.toolchain, code, sourceOf(job)).moveInto(code))
      return error;
  } else {
    placeholders.restoreInObject(code);
  }
  OutputFiles file;
  file.reportTo(services.journal);
  if (Error error = file.write(job.output(), code, OutputFiles::Existing::ReplaceLink))
    return error;
  return file.commit();
}

} // namespace

Expected<ProcessResult> runDeviceJob(const Job &job, JobStarter start, CompileOptions options,
                                     Services &services) {
  Toolchain &toolchain = options.toolchain;
  toolchain = {.clang = absolutePath(job.words.front()),
               .job = afterFrontEnd(job),
               .obstacleToStandIns = "only a link compiles against stand-ins"};
  Expected<Banner> banner = askVersion({toolchain.clang}, services.cache);
  if (!banner)
    return banner.takeError();
  if (banner->major() < oldestLlvm)
    return make_error<Declined>("its compiler is '" + banner->title() + "', and kerf needs clang " +
                                Twine(oldestLlvm) + " or later");
  toolchain.libraries = std::move(banner->libraries);
  options.optimization = Optimization::Groups;
  options.codegen = {.cpu = processorOf(job), .optimizerLevel = optimizationLevelOf(job)};

  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::unique_ptr<BackEnd> backEnd =
      toolchain.job->endsInBitcode ? createBitcodeBackEnd(toolchain) : createAMDGPUBackEnd();
  FrontEnd frontEnd(job, banner->major(), start, options, *scratch, services);
  if (Error error = handleErrors(runPipeline(frontEnd, *backEnd, options, services),
                                 [](const FrontEndFailed &) {}))
    return error;
  return std::move(frontEnd.result);
}

} // namespace kerf
