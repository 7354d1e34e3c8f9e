#include "ir/Workspace.h"

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<Workspace>> Workspace::open(const Source &source) {
  std::unique_ptr<Workspace> workspace(new Workspace(source));
  if (Error error = source.open(workspace->context).moveInto(workspace->input))
    return error;

  Module &module = *workspace->input;
  for (GlobalValue &global : concat<GlobalValue>(module.globals(), module.functions(),
                                                 module.aliases(), module.ifuncs())) {
    if (auto *function = dyn_cast<Function>(&global); function && function->isIntrinsic())
      continue;
    workspace->symbols[&global] = workspace->globals.size();
    workspace->globals.push_back(&global);
  }
  workspace->bodies.resize(workspace->globals.size());
  return workspace;
}

Error Workspace::read(SymbolId function) {
  if (Error error = globals[function]->materialize())
    return source.readError(std::move(error));
  return Error::success();
}

const Body &Workspace::body(SymbolId function) {
  if (!bodies[function])
    bodies[function] = std::make_unique<Body>(scanBody(cast<Function>(global(function))));
  return *bodies[function];
}

} // namespace kerf
