// kerf why

#include "report/Why.h"
#include "tools/PlanFlags.h"

using namespace llvm;

namespace kerf {

Error runWhy(Tool &tool) {
  cl::opt<std::string> path(cl::Positional, cl::Required, cl::desc("<input>"));
  cl::opt<std::string> name(cl::Positional, cl::Required, cl::desc("<symbol, mangled or not>"));
  PlanFlags flags(partsToExplain);
  tool.parseFlags("Prints the chain of references that puts a symbol in each part.\n");
  if (Error error = flags.check())
    return error;
  tool.beginWork(path);

  SplitOptions options = flags.options(tool);
  Expected<Input &> input = loadFile(tool, path, options);
  if (!input)
    return input.takeError();
  Expected<SymbolId> symbol = findSymbol(*input->program, name);
  if (!symbol)
    return fileError(input->name(), toString(symbol.takeError()));
  Expected<Split> split = flags.plan(*input, options);
  if (!split)
    return split.takeError();
  explainPresence(input->index(), *split, *symbol, outs());
  return Error::success();
}

} // namespace kerf
