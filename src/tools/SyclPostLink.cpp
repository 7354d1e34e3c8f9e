// This is the drop-in for sycl-post-link. Its messages are worded as that tool's are, for the sake
// of scripts that read them. In a build, whatever kerf cannot do goes to the toolchain's own tool.

#include "process/RealTool.h"
#include "process/Start.h"
#include "settings/Settings.h"
#include "support/Descriptors.h"
#include "support/ResponseFiles.h"
#include "sycl/PostLink.h"
#include "sycl/Toolchain.h"
#include "tools/SyclFlags.h"
#include "tools/Tool.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

static Error run(const SyclFlags &flags, const sycl::Options &options, Tool &tool) {
  OutputFiles &output = tool.output();
  Expected<std::unique_ptr<MemoryBuffer>> buffer = readInput(flags.input());
  if (!buffer)
    return handleErrors(buffer.takeError(), [](const LocatedError &error) {
      StringRef cause = error.cause;
      cause.consume_front("cannot read: ");
      return fileError(error.location, "Could not open input file: " + cause);
    });
  auto &program = keepUntilExit(sycl::loadProgram(**buffer, options, tool.journal()));
  if (!program)
    return program.takeError();
  if (!options.irOnly)
    output.writeNewFilesInPlace();
  if (Error error = sycl::postLink(**program, options, output))
    return error;
  return output.commit();
}

static std::string producerOf(StringRef path) {
  if (!canBeReadTwice(path))
    return "";
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file ? expectedToOptional(getBitcodeProducerString(**file)).value_or("") : "";
}

/// Returns the producer of the input, which is found without knowing any release's flags.
static std::string findProducer(ArrayRef<const char *> arguments) {
  auto [words, problem] =
      expandResponseFiles(std::vector<std::string>(arguments.begin(), arguments.end()));
  if (!problem.empty())
    return "";
  StringRef previous;
  for (StringRef word : words)
    if (std::exchange(previous, word) != "-o" && !word.starts_with("-"))
      if (std::string producer = producerOf(word); !producer.empty())
        return producer;
  return "";
}

/// Returns what runs the toolchain's own tool in kerf's place. It is null for `kerf sycl`, for an
/// input that no toolchain is seen to have written, and if there is no such tool.
static Fallback findFallback(Tool &tool, StringRef producer) {
  constexpr StringLiteral name = "sycl-post-link";
  const Settings &settings = tool.settings;
  NamedTool named = settings.tool("KERF_SYCL_POST_LINK");
  if (!sys::path::filename(tool.invokedAs()).starts_with(name) || producer.empty() ||
      !(producer.starts_with(sycl::intelProducer) || isCalledByCompiler() ||
        !named.program.empty() || settings.syclLinkFolder))
    return nullptr;
  std::optional<std::string> real = expectedToOptional(findRealTool({name}, named));
  if (!real)
    return nullptr;
  std::vector<std::string> command = {*real};
  append_range(command, tool.rawArguments());
  // A command that kerf has passed on prints only what the compiler does.
  bool isQuiet =
      (settings.isDisabled || (!settings.commandId.empty() && !settings.syclLinkFolder)) &&
      !settings.explains;
  return [&tool, command, isQuiet](const Refusal &refusal) {
    if (!isQuiet)
      errs() << "kerf: note: running the toolchain's own sycl-post-link: "
             << StringRef(refusal.reason).split('\n').first << '\n';
    tool.restoreSurroundings();
    tool.finish(replaceProcess(command));
  };
}

static Error applySettings(sycl::Options &options, const Settings &settings) {
  if (Error error = settings.check())
    return error;
  if (settings.balancesImages)
    options.balancing = *settings.balancesImages ? sycl::Balancing::Always : sycl::Balancing::Never;
  else if (settings.syclLinkFolder)
    options.balancing = sycl::Balancing::AheadOfTime;
  options.bucketSize = settings.bucketSize;
  return Error::success();
}

Error runSyclPostLink(Tool &tool) {
  std::string producer = findProducer(tool.rawArguments());
  Fallback fallback = findFallback(tool, producer);
  if (fallback && tool.settings.isDisabled)
    fallback({Counter::Disabled, "kerf is disabled"});
  if (std::string reason = sycl::reasonToLeave(producer, LLVM_VERSION_MAJOR); !reason.empty()) {
    if (fallback)
      fallback({Counter::OldToolchain, reason});
    if (StringRef(producer).starts_with(sycl::intelProducer) &&
        sycl::llvmOfIntelRelease(producer).value_or(LLVM_VERSION_MAJOR) >= LLVM_VERSION_MAJOR)
      errs() << "warning: the images may not work: " << reason << '\n';
  }

  SyclFlags flags;
  if (Error error = tool.tryParseFlags("Turns linked SYCL device code into images, by kerf\n")) {
    std::string problem = toString(std::move(error));
    if (fallback)
      fallback({Counter::LinkOption, "kerf does not take one of its flags"});
    if (!problem.empty())
      tool.fail(problem);
    tool.exit(1);
  }
  tool.beginWork(flags.input(), fallback);
  auto fail = [&](const Twine &message) {
    if (fallback)
      tool.fallBack({.reason = message.str()});
    tool.fail(message);
  };
  Expected<sycl::Options> options =
      flags.options([](std::string_view message) { errs() << "warning: " << message << '\n'; });
  if (!options)
    fail(toString(options.takeError()));
  if (Error error = applySettings(*options, tool.settings))
    return error;
  options->threads = tool.claimThreads(options->threads);
  options->note = [](std::string_view message) {
    errs() << "sycl-post-link NOTE: " << message << '\n';
  };

  handleAllErrors(
      run(flags, *options, tool),
      [&](const LocatedError &error) {
        fail(tool.invokedAs() + ": " + error.location + ": error: " + error.cause);
      },
      [&](const WriteError &error) {
        fail("sycl-post-link: error opening the file '" + error.path +
             "': " + error.code.message());
      },
      [&](const ErrorInfoBase &error) { fail("sycl-post-link: " + error.message()); });
  return Error::success();
}

} // namespace kerf
