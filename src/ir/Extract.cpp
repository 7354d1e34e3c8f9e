#include "ir/Extract.h"

#include "ir/PartBuilder.h"
#include "support/Workers.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

/// Heaviest first, each for the worker that has already read most of it.
static void enqueue(const Program &program, const Layout &layout, TaskQueues &queues) {
  struct Task {
    size_t part;
    uint64_t instructions;
    unsigned worker;
  };
  std::vector<Task> tasks;
  for (auto [part, contents] : enumerate(layout.parts)) {
    SmallVector<uint64_t> alreadyRead(program.workers());
    uint64_t instructions = 0;
    for (Member member : contents.members) {
      if (member.isDefined()) {
        const Symbol &symbol = program.index()[member.symbol];
        alreadyRead[symbol.worker] += symbol.instructions;
        instructions += symbol.instructions;
      }
    }
    auto worker = static_cast<unsigned>(max_element(alreadyRead) - alreadyRead.begin());
    tasks.push_back({part, instructions, worker});
  }
  std::ranges::stable_sort(tasks, std::greater(), &Task::instructions);
  for (const Task &task : tasks)
    queues.add(task.worker, task.part);
}

Error extractParts(Program &program, const Layout &layout, DebugInfo debugInfo, PartVisitor visit) {
  TaskQueues queues(program.workers());
  enqueue(program, layout, queues);

  return runWorkers(program.workers(), [&](unsigned worker) -> Error {
    Workspace &workspace = program.workspace(worker);
    ModuleMetadata metadata(workspace, debugInfo);
    while (std::optional<size_t> part = queues.take(worker)) {
      PartBuilder builder(workspace, metadata, program.index(), layout, layout.parts[*part]);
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
