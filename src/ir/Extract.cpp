#include "ir/Extract.h"

#include "support/Threads.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

/// The heaviest pieces go first, each to the thread that has already read most of it.
static void enqueue(const NativeProgram &program, const Layout &layout, TaskQueues &queues) {
  struct Entry {
    size_t piece;
    uint64_t instructions;
    unsigned thread;
  };
  std::vector<Entry> entries;
  for (size_t piece : seq(layout.pieces.size())) {
    SmallVector<uint64_t> alreadyRead(program.threads());
    uint64_t instructions = 0;
    for (Member member : layout.pieces[piece].members) {
      if (member.isDefined()) {
        uint64_t own = program.index()[member.symbol].instructions;
        alreadyRead[program.readerOf(member.symbol)] += own;
        instructions += own;
      }
    }
    auto thread = static_cast<unsigned>(max_element(alreadyRead) - alreadyRead.begin());
    entries.push_back({piece, instructions, thread});
  }
  std::ranges::stable_sort(entries, std::greater(), &Entry::instructions);
  for (const Entry &entry : entries)
    queues.add(entry.thread, entry.piece);
}

Error extractPieces(NativeProgram &program, const Layout &layout, DebugInfo debugInfo,
                    ModuleVisitor visit) {
  TaskQueues queues(program.threads());
  enqueue(program, layout, queues);
  return runThreads(program.threads(), [&](unsigned thread) -> Error {
    Workspace &workspace = program.workspace(thread);
    while (std::optional<size_t> number = queues.take(thread)) {
      PieceExtractor piece(workspace, program.metadata(thread, debugInfo), program.index(), layout,
                           layout.pieces[*number]);
      Error error = piece.build();
      if (!error)
        error = visit(*number, piece);
      if (error) {
        queues.cancel();
        return error;
      }
    }
    return Error::success();
  });
}

} // namespace kerf
