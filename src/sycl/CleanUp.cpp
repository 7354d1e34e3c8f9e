#include "sycl/CleanUp.h"

#include "sycl/Annotations.h"

using namespace llvm;

namespace kerf::sycl {

/// Replaces each alias with its target, because SPIR-V has no aliases.
static void resolveAliases(Module &image) {
  for (GlobalAlias &alias : make_early_inc_range(image.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

/// A linker keeps or drops a comdat as a whole, so one visible function keeps the rest visible.
static DenseSet<const Comdat *> findVisibleComdats(const Module &image, const Options &options) {
  DenseSet<const Comdat *> comdats;
  for (const Function &function : image)
    if (function.hasComdat() && staysExternal(function, options))
      comdats.insert(function.getComdat());
  return comdats;
}

void setLinkages(Module &image, ArrayRef<Function *> entryPoints, const Options &options) {
  if (isSpir(image))
    resolveAliases(image);
  for (Function *entry : entryPoints) {
    if (!options.imageDependencies)
      entry->addFnAttr("sycl-entry-point");
    // Nothing calls an entry point, so the next optimizer would drop one with linkonce linkage.
    if (entry->hasLinkOnceLinkage())
      entry->setLinkage(GlobalValue::getWeakLinkage(entry->hasLinkOnceODRLinkage()));
  }

  DenseSet<const Comdat *> visible = findVisibleComdats(image, options);
  for (Function &function : image) {
    if (function.isDeclaration())
      continue;
    if (isVirtual(function)) {
      function.setLinkage(GlobalValue::ExternalLinkage);
    } else if (!function.hasLocalLinkage() && !function.hasAvailableExternallyLinkage() &&
               !staysExternal(function, options) && !visible.contains(function.getComdat())) {
      function.setLinkage(GlobalValue::InternalLinkage);
      function.setComdat(nullptr);
    }
  }
}

static void keepOwnRegisteredKernels(Module &image) {
  NamedMDNode *registered = image.getNamedMetadata("sycl_registered_kernels");
  if (!registered || registered->getNumOperands() == 0)
    return;
  SmallVector<Metadata *> kept;
  for (Metadata *entry : registered->getOperand(0)->operands())
    if (auto kernel = parseRegisteredKernel(entry); kernel && image.getFunction(kernel->symbol))
      kept.push_back(entry);
  registered->setOperand(0, MDTuple::get(image.getContext(), kept));
}

/// Drops the execution modes of kernels that the image lacks. Such an entry starts with null.
static void keepOwnExecutionModes(Module &image) {
  NamedMDNode *modes = image.getNamedMetadata("spirv.ExecutionMode");
  if (!modes)
    return;
  SmallVector<MDNode *> entries(modes->operands());
  modes->clearOperands();
  for (MDNode *entry : entries)
    if (entry->getNumOperands() > 0 && entry->getOperand(0))
      modes->addOperand(entry);
  if (modes->getNumOperands() == 0)
    modes->eraseFromParent();
}

void removeUnused(Module &image) {
  auto eraseIfUnused = [](GlobalObject &object) {
    object.removeDeadConstantUsers();
    if (!object.use_empty())
      return false;
    object.eraseFromParent();
    return true;
  };
  auto isBareDeclaration = [](const GlobalObject &object) {
    return object.isDeclaration() && !object.isUsedByMetadata();
  };

  DenseSet<const Comdat *> liveComdats;
  for (const Function &function : image)
    if (function.hasComdat())
      liveComdats.insert(function.getComdat());

  for (bool changed = true; std::exchange(changed, false);)
    for (GlobalVariable &variable : make_early_inc_range(image.globals()))
      if (isBareDeclaration(variable) ||
          (variable.isDiscardableIfUnused() && !variable.isDeclaration() &&
           !liveComdats.contains(variable.getComdat())))
        changed |= eraseIfUnused(variable);
  for (Function &function : make_early_inc_range(image))
    if (isBareDeclaration(function))
      eraseIfUnused(function);

  keepOwnRegisteredKernels(image);
  keepOwnExecutionModes(image);
}

std::vector<std::string> findUndefinedFunctions(const Module &image) {
  std::vector<std::string> names;
  for (const Function &function : image)
    if (function.isDeclaration() && !function.use_empty() && !function.isIntrinsic() &&
        !function.getName().starts_with("__") && !isBuiltin(function))
      names.push_back(function.getName().str());
  return names;
}

} // namespace kerf::sycl
