// ESIMD code and plain SYCL code go to different compilers. A function that both call is lowered in
// one half and not in the other, so each gets a copy. A variable stays one variable, unless the
// halves remain separate images.

#include "sycl/esimd/Halves.h"

#include "ir/Passes.h"
#include "sycl/Annotations.h"
#include "sycl/esimd/Calls.h"
#include "sycl/esimd/Stages.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace kerf::sycl::esimd {
namespace {

// ESIMD code is written in whole vectors, and its headers call builtins that no compiler knows. The
// vector compiler wants intrinsics, vectors in registers, and almost no calls. So every
// optimization level gets the same treatment: even at -O0 the code is inlined and cleaned up.

/// A builtin that is declared with other types than the headers give it lowers to invalid IR, which
/// the passes that follow could crash on.
Error verify(Module &module) {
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

/// Brings a module of ESIMD code to the form that Intel's vector compiler takes.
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

bool isEsimd(const Function &function) { return hasNote(function, Note::ExplicitSimd); }

/// Marks every caller of ESIMD code as ESIMD code. invoke_simd passes an address instead of making
/// a call, so the marker does not spread through it.
void spreadMarker(Module &module) {
  SmallVector<Function *> work(make_pointer_range(make_filter_range(module, isEsimd)));
  while (!work.empty()) {
    for (CallBase *call : callsTo(*work.pop_back_val())) {
      if (Function *caller = call->getFunction(); !isEsimd(*caller)) {
        caller->setMetadata("sycl_explicit_simd", MDTuple::get(module.getContext(), {}));
        work.push_back(caller);
      }
    }
  }
}

void removeDeadCode(Module &module) { cantFail(runPasses(module, "globaldce")); }

class Separator {
public:
  Separator(std::unique_ptr<Module> image, bool linksBack)
      : sycl(std::move(image)), linksBack(linksBack) {}

  void separate();
  Error linkBack();

  std::unique_ptr<Module> sycl, esimd;

private:
  void trimSyclHalf();
  void trimEsimdHalf();
  void shareVariables();
  /// Keeps a definition of the ESIMD half, and lets the other half refer to it.
  void exportFromEsimd(GlobalValue &global);

  bool linksBack;
  std::vector<std::pair<std::string, GlobalValue::LinkageTypes>> originalLinkages;
};

void Separator::exportFromEsimd(GlobalValue &global) {
  if (!global.isDiscardableIfUnused())
    return;
  originalLinkages.emplace_back(global.getName(), global.getLinkage());
  global.setLinkage(global.hasLocalLinkage() ? GlobalValue::ExternalLinkage
                                             : GlobalValue::WeakODRLinkage);
}

void Separator::trimSyclHalf() {
  for (Function &function : *sycl) {
    if (isEsimd(function)) {
      function.deleteBody();
      function.setComdat(nullptr);
    }
  }
  removeDeadCode(*sycl);
}

void Separator::trimEsimdHalf() {
  bool callsIndirectly = any_of(make_filter_range(*esimd, isEsimd), hasIndirectCall);
  for (Function &function : *esimd) {
    if (function.isDeclaration())
      continue;
    if (isEsimd(function)) {
      if (sycl->getFunction(function.getName()))
        exportFromEsimd(function);
    } else if (!callsIndirectly || !function.hasFnAttribute("referenced-indirectly")) {
      function.removeFnAttr("sycl-entry-point");
      function.setLinkage(GlobalValue::InternalLinkage);
      function.setComdat(nullptr);
    }
  }
  if (linksBack) {
    // The SYCL half has these lists too, and linking the halves would repeat their entries.
    for (GlobalVariable &list : make_early_inc_range(esimd->globals()))
      if (list.hasAppendingLinkage() && list.use_empty())
        list.eraseFromParent();
    for (NamedMDNode &list : make_early_inc_range(esimd->named_metadata()))
      if (!is_contained({"llvm.dbg.cu", "llvm.module.flags", "spirv.ExecutionMode"},
                        list.getName()))
        list.eraseFromParent();
  }
  removeDeadCode(*esimd);
}

void Separator::shareVariables() {
  for (GlobalVariable &theirs : sycl->globals()) {
    GlobalVariable *ours = esimd->getGlobalVariable(theirs.getName(), /*AllowInternal=*/true);
    if (!ours || ours->isDeclaration() || (ours->isConstant() && ours->hasLocalLinkage()))
      continue;
    exportFromEsimd(*ours);
    theirs.setInitializer(nullptr);
    theirs.setLinkage(GlobalValue::ExternalLinkage);
    theirs.setComdat(nullptr);
    theirs.clearMetadata();
  }
}

void Separator::separate() {
  // The halves find each other's symbols by name, so every symbol needs one.
  for (GlobalValue &global : sycl->global_values())
    if (!global.hasName())
      global.setName("unnamed");
  esimd = CloneModule(*sycl);
  trimSyclHalf();
  trimEsimdHalf();
  if (linksBack)
    shareVariables();
}

Error Separator::linkBack() {
  for (Function &function : *esimd)
    if (const Function *twin = sycl->getFunction(function.getName()))
      if (!function.isDeclaration() && !twin->isDeclaration())
        function.setName(function.getName() + ".esimd");
  // Empty comdats are erased, because the linker would pick one as the winner and drop the other
  // half's members.
  Module::ComdatSymTabType &comdats = esimd->getComdatSymbolTable();
  for (auto &entry : make_early_inc_range(comdats))
    if (entry.second.getUsers().empty())
      comdats.erase(entry.first());
  if (Linker::linkModules(*esimd, std::move(sycl)))
    return makeError("the ESIMD code cannot be linked back with the rest");
  for (const auto &[name, linkage] : originalLinkages)
    if (GlobalValue *global = esimd->getNamedValue(name))
      global->setLinkage(linkage);
  removeDeadCode(*esimd);
  return Error::success();
}

} // namespace

Expected<SmallVector<Half, 2>> separateAndLower(std::unique_ptr<Module> image,
                                                ArrayRef<std::string> entryPoints,
                                                const Options &options) {
  spreadMarker(*image);
  SmallVector<Half, 2> halves;
  halves.push_back({nullptr, ImageKind::Esimd, {}});
  std::vector<std::string> plainEntryPoints;
  for (const std::string &name : entryPoints)
    if (const Function *entry = image->getFunction(name))
      (isEsimd(*entry) ? halves[0].entryPoints : plainEntryPoints).push_back(name);

  bool isMixed = !plainEntryPoints.empty();
  if (isMixed && options.irOnly)
    return makeError("some modules had to be split, '-ir-output-only' can't be used");
  Separator separator(std::move(image), /*linksBack=*/!options.esimd.split);
  if (isMixed)
    separator.separate();
  else
    std::swap(separator.esimd, separator.sycl);

  if (options.esimd.lower)
    if (Error error = lower(*separator.esimd, options.esimd))
      return error;

  if (isMixed && options.esimd.split) {
    halves.push_back({std::move(separator.sycl), ImageKind::Sycl, std::move(plainEntryPoints)});
  } else if (isMixed) {
    if (Error error = separator.linkBack())
      return error;
    halves[0].kind = ImageKind::LinkedBack;
    append_range(halves[0].entryPoints, plainEntryPoints);
  }
  halves[0].module = std::move(separator.esimd);
  return halves;
}

} // namespace kerf::sycl::esimd
