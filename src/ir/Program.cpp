#include "ir/Program.h"

#include "support/Workers.h"

#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<Program>> Program::load(Source source, unsigned threads,
                                                 const WarningHandler &warnings) {
  std::unique_ptr<Program> program(new Program(std::move(source)));
  Expected<bool> valid = program->read(threadCount(threads));
  if (!valid)
    return valid.takeError();
  if (*valid)
    return program;

  // A worker sees only its share of the bodies. The whole module gives the same message at any
  // thread count, and may have nothing worse than debug info that can be dropped.
  program->workspaces.clear();
  Expected<Source> mended = program->input.rewrite(warnings);
  if (!mended)
    return mended.takeError();
  return load(std::move(*mended), threads, warnings);
}

Expected<bool> Program::read(unsigned threads) {
  workspaces.resize(threads);
  shares.resize(threads);
  std::atomic<SymbolId> next = 0;
  std::atomic<bool> valid = true;

  Error error = runWorkers(threads, [&](unsigned worker) -> Error {
    if (Error error = Workspace::open(input).moveInto(workspaces[worker]))
      return error;
    Workspace &workspace = *workspaces[worker];
    for (SymbolId symbol = next++; symbol < workspace.symbolCount(); symbol = next++) {
      if (!isa<Function>(workspace.global(symbol)) || workspace.global(symbol).isDeclaration())
        continue;
      shares[worker].push_back(symbol);
      if (Error error = workspace.read(symbol))
        return error;
    }
    // Once for all the bodies: each run of the verifier walks all the debug info again.
    bool hasWork = worker == 0 || !shares[worker].empty();
    if (hasWork && !input.isVerified() && verifyModule(workspace.module()))
      valid = false;
    return Error::success();
  });
  if (error)
    return error;
  if (!valid)
    return false;

  Indexer indexer(workspace(0).symbolCount());
  forEachFunction([&](SymbolId function, Function &, unsigned worker) {
    indexer.addFunction(function, workspace(worker), worker);
  });
  symbolIndex = indexer.finish(workspace(0));
  return true;
}

SymbolId Program::find(StringRef name) const {
  const GlobalValue *global = module().getNamedValue(name);
  return global ? workspaces.front()->symbolOf(*global) : noSymbol;
}

void Program::forEachFunction(function_ref<void(SymbolId, Function &, unsigned)> visit) {
  cantFail(runWorkers(workers(), [&](unsigned worker) {
    for (SymbolId function : shares[worker])
      visit(function, cast<Function>(workspace(worker).global(function)), worker);
    return Error::success();
  }));
}

} // namespace kerf
