#include "ir/Workspace.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace kerf {

/// A context learns these tags from the bodies that it reads, and bitcode lists all that it knows.
/// The bytes of a piece would then depend on which functions its thread happened to read.
constexpr StringLiteral bundleTags[] = {
    "ExplicitUse", "align",   "cold",    "dereferenceable", "dereferenceable_or_null",
    "ignore",      "nonnull", "noundef", "separate_storage"};

Expected<std::unique_ptr<Workspace>> Workspace::open(const Source &source,
                                                     ArrayRef<std::string> unusualTags) {
  std::unique_ptr<Workspace> workspace(new Workspace(source));
  for (StringRef tag : bundleTags)
    workspace->context.getOrInsertBundleTag(tag);
  for (StringRef tag : unusualTags)
    workspace->context.getOrInsertBundleTag(tag);
  workspace->initialTags = workspace->learntTags().size();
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

SmallVector<StringRef> Workspace::learntTags() const {
  SmallVector<StringRef> tags;
  context.getOperandBundleTags(tags);
  tags.erase(tags.begin(), tags.begin() + initialTags);
  return tags;
}

static void forgetSourceOffsets(Function &function) {
  unsigned kind = function.getContext().getMDKindID("srcloc");
  function.eraseMetadata(kind);
  for (Instruction &instruction : instructions(function))
    if (instruction.hasMetadataOtherThanDebugLoc())
      instruction.setMetadata(kind, nullptr);
}

Error Workspace::read(SymbolId function) {
  if (!globals[function]->isMaterializable())
    return Error::success();
  if (Error error = globals[function]->materialize())
    return source.readError(std::move(error));
  if (forgetsSourceOffsets)
    forgetSourceOffsets(cast<Function>(global(function)));
  return Error::success();
}

void Workspace::forgetBuildNumbers() {
  forgetsSourceOffsets = true;
  context.getMDKindID("srcloc");
  for (Function &function : *input)
    forgetSourceOffsets(function);
  for (StructType *type : input->getIdentifiedStructTypes()) {
    // The SPIR-V translator knows some types by name, so those keep their names.
    StringRef name = type->getName();
    if (!type->isOpaque() && !name.contains("spirv") && !name.starts_with("opencl.") &&
        withoutNumber(name) != name)
      type->setName("");
  }
}

const Body &Workspace::body(SymbolId function) {
  if (!bodies[function])
    bodies[function] = std::make_unique<Body>(scanBody(cast<Function>(global(function))));
  return *bodies[function];
}

} // namespace kerf
