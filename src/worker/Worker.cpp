#include "worker/Worker.h"

#include "toolchain/PieceCompiler.h"

using namespace llvm;

namespace kerf {

TaskResult runTask(const WorkerSetup &setup, const Record &record) {
  std::optional<TaskRequest> request = TaskRequest::fromRecord(record);
  Expected<TaskResult> result = request ? compilePiece(setup.toolchain, setup.codegen, *request)
                                        : makeError("the request is damaged");
  if (!result)
    return {.error = toString(result.takeError())};
  if (!result->error.empty())
    return {.error = setup.quotesErrors ? result->error : "the code generator reports an error"};
  return std::move(*result);
}

} // namespace kerf
