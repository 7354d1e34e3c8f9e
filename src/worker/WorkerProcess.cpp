#include "worker/WorkerProcess.h"

#include "process/Process.h"
#include "toolchain/PieceCompiler.h"
#include "worker/Channel.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Errno.h"

#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

Error WorkerProcess::start() {
  int ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return makeError("cannot start a worker: " + sys::StrError());
  socket = ends[0];

  Error error = startProgram(setup.command, {.in = ends[1]}).moveInto(process);
  ::close(ends[1]);
  if (error)
    return makeError("cannot start a worker: " + toString(std::move(error)));

  std::optional<Record> answer;
  if (sendRecord(socket, setup.codegen.toRecord()))
    answer = receiveRecord(socket);
  if (!answer)
    return makeError("a worker " + stop() + " as it started");
  return answer->empty() ? Error::success() : make_error<UnknownOptionError>(answer->front());
}

std::string WorkerProcess::stop() {
  if (socket >= 0)
    ::close(std::exchange(socket, -1));
  return describeEnd(process ? waitFor(std::exchange(process, 0)) : 0);
}

Expected<TaskResult> WorkerProcess::ask(const Record &request) {
  if (!process)
    if (Error error = start())
      return error;
  std::optional<TaskResult> result;
  if (sendRecord(socket, request))
    if (std::optional<Record> answer = receiveRecord(socket))
      result = TaskResult::fromRecord(std::move(*answer));
  if (!result)
    return TaskResult{.error = "the code generator " + stop()};
  return withoutQuote(std::move(*result));
}

TaskResult WorkerProcess::withoutQuote(TaskResult result) const {
  if (!result.error.empty() && !setup.quotesErrors)
    result.error = "the code generator reports an error";
  return result;
}

TaskResult WorkerProcess::runToolchain(const Record &record) const {
  std::optional<TaskRequest> request = TaskRequest::fromRecord(record);
  Expected<TaskResult> result = request ? compilePiece(*setup.toolchain, setup.codegen, *request)
                                        : makeError("the request is damaged");
  return result ? withoutQuote(std::move(*result))
                : TaskResult{.error = toString(result.takeError())};
}

Expected<TaskResult> WorkerProcess::run(const Record &request) {
  if (setup.toolchain)
    return runToolchain(request);
  Expected<TaskResult> result = ask(request);
  if (result && result->error.empty() && identify_magic(result->code) != file_magic::bitcode)
    if (Error error = setup.backEnd.assemble(setup.codegen, *result))
      result->error = toString(std::move(error));
  return result;
}

} // namespace kerf
