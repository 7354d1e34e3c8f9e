#include "sycl/esimd/Stages.h"

#include "ir/Indexer.h"

using namespace llvm;

namespace kerf::sycl::esimd {

/// Decides by the mangled name, in which the namespaces follow `_ZN` and any qualifiers.
static bool isInEsimdLibrary(const Function &function) {
  StringRef name = function.getName();
  if (!name.consume_front("_ZN"))
    return false;
  name = name.ltrim("KVRO");
  return name.starts_with("4sycl3_V13ext5intel5esimd") ||
         name.starts_with("4sycl3_V13ext5intel12experimental5esimd");
}

/// Such a function must be inlined, because `slm_init` has to end up in the kernel itself.
static bool initializesSlmForOneKernel(Function &function) {
  auto initializes = [](const CallInst *call) {
    const Function &callee = *call->getCalledFunction();
    return builtinName(callee) == "slm_init" ||
           (isInEsimdLibrary(callee) && callee.getName().contains("8slm_init"));
  };
  SmallVector<CallBase *> calls = callsTo(function);
  return calls.size() == 1 && isKernel(*calls.front()->getFunction()) &&
         any_of(callsIn(function), initializes);
}

void markForInlining(Module &module, bool honoursNoInline) {
  // The back end follows a volatile global's address only within one function, so a module with
  // such a global is inlined completely.
  bool inlinesAll = any_of(module.globals(), isVolatile);
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    if (function.getName() == "__assert_fail") {
      function.removeFnAttr(Attribute::AlwaysInline);
      function.addFnAttr(Attribute::NoInline);
      continue;
    }
    bool mayStay = honoursNoInline || function.hasFnAttribute("CMGenxSIMT");
    if (!mayStay) {
      function.removeFnAttr(Attribute::OptimizeNone);
      function.removeFnAttr(Attribute::NoInline);
    }
    if (isKernel(function) || function.hasFnAttribute("VCStackCall"))
      continue;
    if (function.hasFnAttribute(Attribute::NoInline) && !inlinesAll &&
        !isInEsimdLibrary(function) && !initializesSlmForOneKernel(function))
      continue;
    for (Attribute::AttrKind kind :
         {Attribute::OptimizeNone, Attribute::NoInline, Attribute::InlineHint})
      function.removeFnAttr(kind);
    function.addFnAttr(Attribute::AlwaysInline);
  }
}

} // namespace kerf::sycl::esimd
