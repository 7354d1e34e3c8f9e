#include "ir/Extract.h"

#include "ir/PieceExtractor.h"
#include "support/Threads.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

/// Heaviest first, each for the thread that has already read most of it.
static void enqueue(const NativeProgram &program, const Layout &layout, TaskQueues &queues) {
  struct Task {
    size_t part;
    uint64_t instructions;
    unsigned thread;
  };
  std::vector<Task> tasks;
  for (auto [part, contents] : enumerate(layout.pieces)) {
    SmallVector<uint64_t> alreadyRead(program.threads());
    uint64_t instructions = 0;
    for (Member member : contents.members) {
      if (member.isDefined()) {
        const Symbol &symbol = program.index()[member.symbol];
        alreadyRead[symbol.thread] += symbol.instructions;
        instructions += symbol.instructions;
      }
    }
    auto thread = static_cast<unsigned>(max_element(alreadyRead) - alreadyRead.begin());
    tasks.push_back({part, instructions, thread});
  }
  std::ranges::stable_sort(tasks, std::greater(), &Task::instructions);
  for (const Task &task : tasks)
    queues.add(task.thread, task.part);
}

Error extractPieces(NativeProgram &program, const Layout &layout, DebugInfo debugInfo,
                    ModuleVisitor visit) {
  TaskQueues queues(program.threads());
  enqueue(program, layout, queues);

  return runThreads(program.threads(), [&](unsigned thread) -> Error {
    Workspace &workspace = program.workspace(thread);
    ModuleMetadata metadata(workspace, debugInfo);
    while (std::optional<size_t> part = queues.take(thread)) {
      PieceExtractor builder(workspace, metadata, program.index(), layout, layout.pieces[*part]);
      Error error = builder.build();
      if (!error)
        error = visit(*part, builder.module());
      if (error) {
        queues.cancel();
        return error;
      }
    }
    return Error::success();
  });
}

} // namespace kerf
