// ESIMD code is written in whole vectors, and its headers call builtins that no compiler knows. The
// vector compiler wants intrinsics, vectors in registers, and almost no calls. So every
// optimization level gets the same treatment: even at -O0 the code is inlined and cleaned up.

#include "sycl/esimd/Lower.h"

#include "ir/Passes.h"
#include "sycl/esimd/Stages.h"

#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace kerf::sycl::esimd {

/// A builtin that is declared with other types than the headers give it lowers to invalid IR, which
/// the passes that follow could crash on.
static Error verify(Module &module) {
  std::string report;
  raw_string_ostream stream(report);
  bool brokenDebugInfo = false;
  if (!verifyModule(module, &stream, &brokenDebugInfo))
    return Error::success();
  auto broken = find_if(module, [](const Function &function) { return verifyFunction(function); });
  std::string cause =
      ("an ESIMD builtin has the wrong types: " + StringRef(report).split('\n').first).str();
  return broken == module.end() ? makeError(cause) : errorIn(*broken, cause);
}

Error lower(Module &module, const EsimdOptions &options) {
  auto run = [&](StringRef passes) { return runPasses(module, passes); };

  if (Error error = checkSlmInit(module))
    return error;
  markForInlining(module, /*honoursNoInline=*/!options.split);
  if (Error error = run("always-inline,globaldce"))
    return error;

  unwrapVectorGlobals(module);
  if (Error error = allocateNamedBarriers(module))
    return error;
  if (Error error = settleVectorAccesses(module, /*addressesAreKnown=*/false))
    return error;
  if (Error error = rewriteInstructions(module))
    return error;
  if (Error error = verify(module))
    return error;

  if (Error error = run("function(sroa<modify-cfg>)"))
    return error;
  passVectorsByValue(module);
  if (Error error = layOutSharedMemory(module))
    return error;
  if (Error error = settleVectorAccesses(module, /*addressesAreKnown=*/true))
    return error;
  for (int round = 0; round < 2; ++round)
    if (Error error =
            run("function(sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,dce)"))
      return error;

  restoreBuiltinLoads(module);
  retypeKernelParameters(module, /*makesSurfaces=*/!options.statelessMemory);
  annotateForSpirv(module);
  return run("globaldce");
}

} // namespace kerf::sycl::esimd
