// This is the drop-in for sycl-post-link. Its messages are worded as that tool's are, for the sake
// of scripts that read them.

#include "sycl/PostLink.h"
#include "tools/SyclFlags.h"
#include "tools/Tool.h"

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

Error runSyclPostLink(Tool &tool) {
  SyclFlags flags;
  tool.parseFlags("Turns linked SYCL device code into images, by kerf\n");
  tool.beginWork(flags.input());
  Expected<sycl::Options> options =
      flags.options([](std::string_view message) { errs() << "warning: " << message << '\n'; });
  if (!options)
    tool.fail(toString(options.takeError()));
  options->threads = tool.claimThreads(options->threads);
  options->note = [](std::string_view message) {
    errs() << "sycl-post-link NOTE: " << message << '\n';
  };

  handleAllErrors(
      run(flags, *options, tool),
      [&](const LocatedError &error) {
        tool.fail(tool.invokedAs() + ": " + error.location + ": error: " + error.cause);
      },
      [&](const WriteError &error) {
        tool.fail("sycl-post-link: error opening the file '" + error.path +
                  "': " + error.code.message());
      },
      [&](const ErrorInfoBase &error) { tool.fail("sycl-post-link: " + error.message()); });
  return Error::success();
}

} // namespace kerf
