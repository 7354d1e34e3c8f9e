#include "sycl/StableBytes.h"

#include "ir/Indexer.h"
#include "sycl/Annotations.h"
#include "sycl/SpecConstants.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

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

/// A linked module has its symbols in the order of the link's inputs. In this order the definitions
/// that are not anonymous come first, and the rest follow as they are first used.
static std::vector<GlobalObject *> inOrderOfUse(Module &module) {
  SmallVector<GlobalObject *> all(
      make_pointer_range(concat<GlobalObject>(module.functions(), module.globals())));
  SetVector<Constant *> reached;
  auto reachOperands = [&](User &user) {
    for (Value *operand : user.operands())
      if (auto *constant = dyn_cast_or_null<Constant>(operand);
          constant && !isa<ConstantData>(constant))
        reached.insert(constant);
  };
  for (GlobalObject *object : all)
    if (!object->isDeclaration() && !isAnonymous(*object))
      reached.insert(object);
  for (size_t next = 0; next < reached.size();) {
    Constant *user = reached[next++];
    reachOperands(*user);
    if (auto *function = dyn_cast<Function>(user))
      for (Instruction &instruction : instructions(*function))
        reachOperands(instruction);
  }
  reached.insert_range(all);

  std::vector<GlobalObject *> order;
  for (Constant *constant : reached)
    if (isa<Function, GlobalVariable>(constant))
      order.push_back(cast<GlobalObject>(constant));
  return order;
}

static void moveToEnd(GlobalObject &object, Module &module) {
  if (auto *variable = dyn_cast<GlobalVariable>(&object)) {
    module.removeGlobalVariable(variable);
    module.insertGlobalVariable(variable);
  } else {
    Module::FunctionListType &functions = module.getFunctionList();
    functions.splice(functions.end(), functions, cast<Function>(object).getIterator());
  }
}

/// Assembly can name a symbol without LLVM seeing it, so no symbol of such a module may be renamed.
static bool hasAssembly(const Module &module) {
  auto isAssembly = [](const Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    return assembly && !StringRef(assembly->getAsmString()).empty();
  };
  return !module.getModuleInlineAsm().empty() || any_of(module, [&](const Function &function) {
    return any_of(instructions(function), isAssembly);
  });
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

/// LLVM makes names unique with a counter, as in `.str.12`, so an edit in one place can rename
/// symbols in another. After this the names depend only on their own module.
static void renumber(ArrayRef<GlobalValue *> globals) {
  SmallVector<std::string> stems;
  for (GlobalValue *global : globals) {
    stems.push_back(stemOf(global->getName()).str());
    global->setName("");
  }
  for (auto [global, stem] : zip_equal(globals, stems))
    global->setName(stem);
}

/// The link adds an entry to each of these lists for every object file and device library.
static void dropRepeatedEntries(Module &image) {
  for (NamedMDNode &list : image.named_metadata()) {
    StringRef name = list.getName();
    if (!is_contained({"llvm.ident", "spirv.Source", "spirv.Generator", "sycl_aspects"}, name) &&
        !(name.starts_with("opencl.") && name != "opencl.kernels"))
      continue;
    SmallSetVector<MDNode *, 8> entries(list.op_begin(), list.op_end());
    list.clearOperands();
    for (MDNode *entry : entries)
      list.addOperand(entry);
  }
}

constexpr StringLiteral uniqueIdName = "sycl-unique-id";

/// Only the properties take these names to the runtime. The SPIR-V translator reads neither.
static UniqueIds forgetCompileIds(Module &image) {
  std::vector<std::string> known;
  auto hidden = [&](StringRef name) {
    std::string result = name.str();
    findCompileIds(name, known);
    // The cache must not take this placeholder for one of its own.
    maskCompileIds(known, "uid_").hide(result);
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
  for (GlobalObject *object : inOrderOfUse(image)) {
    moveToEnd(*object, image);
    if (isAnonymous(*object))
      anonymous.push_back(object);
  }
  if (!hasAssembly(image))
    renumber(anonymous);
  dropRepeatedEntries(image);
  return forgetCompileIds(image);
}

constexpr StringLiteral idStart = "uid";
constexpr size_t idSize = 19;

void findCompileIds(StringRef bytes, std::vector<std::string> &ids) {
  for (size_t at = 0; (at = bytes.find(idStart, at)) != StringRef::npos; ++at)
    if (StringRef id = bytes.substr(at, idSize);
        id.size() == idSize && all_of(id.drop_front(idStart.size()), isHexDigit) &&
        !is_contained(ids, id))
      ids.push_back(id.str());
}

Masks maskCompileIds(ArrayRef<std::string> ids, StringRef start) {
  Masks masks;
  for (auto [number, id] : enumerate(ids))
    masks.add(start.str() + utohexstr(number, /*LowerCase=*/true, idSize - start.size()), id);
  return masks;
}

} // namespace kerf::sycl
