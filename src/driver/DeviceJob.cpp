// A device job takes the place of a linker at both ends of the pipeline:
//
//   source -> front end -> text -> buckets -> clang -x ir -> objects -> merged object
//                                                         -> bitcode -> linked bitcode

#include "driver/DeviceJob.h"

#include "compile/Pipeline.h"
#include "driver/BitcodeBackEnd.h"
#include "driver/DeviceFlags.h"
#include "driver/Messages.h"
#include "support/OutputFiles.h"
#include "support/Path.h"
#include "target/amdgpu/CodeObjects.h"
#include "text/Placeholders.h"
#include "toolchain/Probe.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// The source has errors, which the result has.
struct FrontEndFailed : ErrorInfo<FrontEndFailed, StringError> {
  FrontEndFailed() : ErrorInfo("the front end failed", inconvertibleErrorCode()) {}

  inline static char ID;
};

class FrontEnd final : public Linker {
public:
  FrontEnd(const Job &job, JobStarter start, const CompileOptions &options, const Scratch &scratch,
           Services &services)
      : job(job), start(start), options(options), scratch(scratch), services(services) {}

  Expected<ResolvedModule> resolve() override;
  void warn(StringRef warning) override {
    messages.push_back(BackEndMessage::fromWarning(warning));
  }
  Error link(std::vector<std::string> objects) override;

  ProcessResult result;

private:
  Error addMessages();

  const Job &job;
  JobStarter start;
  const CompileOptions &options;
  const Scratch &scratch;
  Services &services;
  std::string module;
  Placeholders placeholders;
  std::vector<BackEndMessage> messages;
};

Expected<ResolvedModule> FrontEnd::resolve() {
  std::string path = scratch.path("unoptimized.ll");
  if (Error error =
          start(withAction(job, {"-emit-llvm", "-disable-llvm-passes"}, path)).moveInto(result))
    return error;
  services.timeline.endPhase("front end");
  if (result.status != 0)
    return make_error<FrontEndFailed>();
  if (Error error = readFile(path).moveInto(module))
    return error;

  const ClangJob &rest = *options.job();
  placeholders = Placeholders::insert(module, {.unitId = job.suffixOf("-cuid="),
                                               .folder = job.suffixOf("-fdebug-compilation-dir="),
                                               .endsInText = rest.endsInBitcode});
  // Whether the optimizer internalizes ahead of LTO depends on the release, so that is not assumed.
  bool willInternalize =
      rest.internalizes() && job.suffixOf("-flto=").empty() && options.codegen.optimizerLevel > 0;
  return ResolvedModule{{module, job.valueOf("-main-file-name")}, !willInternalize};
}

Error FrontEnd::addMessages() {
  if (messages.empty())
    return Error::success();
  // A bucket's functions need not be neighbours in the module, whose order is the compiler's.
  StringMap<size_t> places;
  for (StringRef line : split(module, '\n'))
    if (line.starts_with("define "))
      places.try_emplace(line.split('@').second.split('(').first.trim('"'), places.size());
  std::ranges::stable_sort(
      messages, {}, [&](const BackEndMessage &message) { return places.lookup(message.function); });

  std::string path = scratch.path("preprocessed"), preprocessed;
  Expected<ProcessResult> run = start(withAction(job, {"-E"}, path));
  if (Error error = run ? readFile(path).moveInto(preprocessed) : run.takeError())
    return error;
  return addBackEndMessages(result.err, messages, job, preprocessed);
}

Error FrontEnd::link(std::vector<std::string> objects) {
  if (Error error = addMessages())
    return error;
  std::string &code = objects.front();
  if (options.job()->endsInBitcode) {
    placeholders.restoreInText(code);
    if (Error error = finishBitcode(*options.toolchain, code, sourceOf(job)).moveInto(code))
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
  Toolchain &toolchain = options.toolchain.emplace();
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
  options.codegen = {.cpu = job.valueOf("-target-cpu").str(),
                     .optimizerLevel = optimizationLevelOf(job)};
  services.timeline.engine = "portable";

  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::unique_ptr<BackEnd> backEnd = toolchain.job->endsInBitcode
                                         ? createBitcodeBackEnd(toolchain)
                                         : createAMDGPUBackEnd({toolchain.clang});
  FrontEnd frontEnd(job, start, options, *scratch, services);
  if (Error error = handleErrors(runPipeline(frontEnd, *backEnd, options, services),
                                 [](const FrontEndFailed &) {}))
    return error;
  return std::move(frontEnd.result);
}

} // namespace kerf
