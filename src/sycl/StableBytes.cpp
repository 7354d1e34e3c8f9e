#include "sycl/StableBytes.h"

#include "ir/Indexer.h"
#include "ir/Names.h"
#include "ir/Order.h"
#include "sycl/Annotations.h"
#include "sycl/CompileIds.h"
#include "sycl/SpecConstants.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace kerf::sycl {

/// Returns the types of the specialization constants. Their names must be kept, because they go
/// into the names of the builtins that make the constants.
static SetVector<Type *> specConstantTypes(const Module &program) {
  SetVector<Type *> types;
  for (const Function &function : program) {
    if (!readsSpecConstant(function, SpecConstantMode::Native))
      continue;
    Type *stored = function.getAttributes().getParamStructRetType(0);
    types.insert(stored ? stored : function.getReturnType());
  }
  for (size_t next = 0; next < types.size();)
    types.insert_range(types[next++]->subtypes());
  return types;
}

void forgetTypeNames(Module &program) {
  SetVector<Type *> kept = specConstantTypes(program);
  // The SPIR-V translator recognizes these types by name.
  static constexpr StringLiteral known[] = {"spirv", "opencl.", "half", "bfloat16", "tf32"};
  for (StructType *type : program.getIdentifiedStructTypes()) {
    StringRef name = type->getName();
    bool isFromSource =
        name.starts_with("class.") || name.starts_with("struct.") || name.starts_with("union.");
    if (isFromSource && !kept.contains(type) && !type->isOpaque() &&
        none_of(known, [&](StringRef part) { return name.contains(part); }))
      type->setName("");
  }
}

/// Returns whether the object's name does not matter. The runtime finds a kernel or a device global
/// by its name, even a local one.
static bool isAnonymous(const GlobalObject &object) {
  if (!object.hasLocalLinkage() || object.hasComdat())
    return false;
  if (auto *variable = dyn_cast<GlobalVariable>(&object))
    return !variable->hasAttributes();
  return !isKernel(cast<Function>(object));
}

/// Strips the counters from a name. The names that the compiler makes up for constants can have a
/// counter in the middle, as `.str.3._AS2` does, or contain a lambda's number.
static StringRef stemOf(StringRef name) {
  static constexpr StringLiteral stems[] = {".str.", "__const.", "__func__.",
                                            "__PRETTY_FUNCTION__.", "switch.table."};
  for (StringRef stem : stems)
    if (name.starts_with(stem))
      return stem.drop_back();
  return withoutNumber(name);
}

/// The link adds an entry to each of these lists for every object file and device library.
static void dropRepeatedEntries(Module &image) {
  for (NamedMDNode &list : image.named_metadata()) {
    StringRef name = list.getName();
    if (!is_contained({"llvm.ident", "spirv.Source", "spirv.Generator", "sycl_aspects"}, name) &&
        !(name.starts_with("opencl.") && name != "opencl.kernels"))
      continue;
    removeRepeatedEntries(list);
  }
}

constexpr StringLiteral uniqueIdName = "sycl-unique-id";

/// Only the properties take these names to the runtime. The SPIR-V translator reads neither.
static UniqueIds forgetCompileIds(Module &image) {
  std::vector<std::string> known;
  auto hidden = [&](StringRef name) {
    std::string result = name.str();
    known = hideCompileIds(result, std::move(known));
    // The cache must not take this placeholder for one of its own.
    std::ranges::replace(result, '#', '_');
    return result;
  };
  LLVMContext &context = image.getContext();
  if (NamedMDNode *layouts = image.getNamedMetadata("sycl.specialization-constants")) {
    for (unsigned place : seq(layouts->getNumOperands())) {
      SmallVector<Metadata *> fields(layouts->getOperand(place)->operands());
      if (auto *name = fields.empty() ? nullptr : dyn_cast_or_null<MDString>(fields.front()))
        fields.front() = MDString::get(context, hidden(name->getString()));
      layouts->setOperand(place, MDTuple::get(context, fields));
    }
  }
  UniqueIds ids;
  for (GlobalVariable &variable : image.globals())
    if (StringRef name = attributeOf(variable, uniqueIdName); !name.empty())
      ids.emplace_back(&variable, name).first->addAttribute(uniqueIdName, hidden(name));
  return ids;
}

void restore(const UniqueIds &ids) {
  for (auto [variable, name] : ids)
    variable->addAttribute(uniqueIdName, name);
}

UniqueIds stabilize(Module &image) {
  SmallVector<GlobalValue *> anonymous;
  for (GlobalObject *object : sortByFirstUse(image, isAnonymous))
    if (isAnonymous(*object))
      anonymous.push_back(object);
  if (!hasAssembly(image))
    renumber(anonymous, stemOf);
  dropRepeatedEntries(image);
  return forgetCompileIds(image);
}

} // namespace kerf::sycl
