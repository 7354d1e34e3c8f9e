#include "ir/Extract.h"

#include "support/Threads.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

/// The heaviest pieces go first, each to the thread that has already read most of it.
static void enqueue(const NativeProgram &program, const Layout &layout, ArrayRef<size_t> numbers,
                    TaskQueues &queues) {
  struct Entry {
    size_t piece;
    uint64_t instructions;
    unsigned thread;
  };
  std::vector<Entry> entries;
  for (size_t piece : numbers) {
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

static Error extractSome(NativeProgram &program, const Layout &layout, ArrayRef<size_t> numbers,
                         DebugInfo debugInfo, ModuleVisitor visit, const SharedTypes *sharedTypes) {
  if (numbers.empty())
    return Error::success();
  TaskQueues queues(program.threads());
  enqueue(program, layout, numbers, queues);
  return runThreads(program.threads(), [&](unsigned thread) -> Error {
    Workspace &workspace = program.workspace(thread);
    while (std::optional<size_t> number = queues.take(thread)) {
      PieceExtractor piece(workspace, program.metadata(thread, debugInfo, sharedTypes),
                           program.index(), layout, layout.pieces[*number]);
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

Error extractPieces(NativeProgram &program, const Layout &layout, DebugInfo debugInfo,
                    ModuleVisitor visit, const SharedTypes *sharedTypes) {
  // The pieces with all the debug info go first, since pruning empties the compile units' lists.
  std::vector<size_t> full, pruned;
  for (auto [number, piece] : enumerate(layout.pieces))
    (piece.hasAllDebugInfo || debugInfo == DebugInfo::Full ? full : pruned).push_back(number);
  if (Error error = extractSome(program, layout, full, DebugInfo::Full, visit, sharedTypes))
    return error;
  return extractSome(program, layout, pruned, DebugInfo::Used, visit, sharedTypes);
}

} // namespace kerf
