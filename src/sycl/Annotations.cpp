#include "sycl/Annotations.h"

#include "ir/Indexer.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace kerf::sycl {

/// The names must be in the order of `Note`.
constexpr StringLiteral noteNames[] = {
    "sycl_used_aspects",         "sycl_fixed_targets",  "reqd_work_group_size",
    "work_group_num_dim",        "max_work_group_size", "max_linear_work_group_size",
    "intel_reqd_sub_group_size", "sycl_joint_matrix",   "sycl_joint_matrix_mad",
    "sycl_kernel_omit_args",     "sycl_explicit_simd",  "kernel_arg_accessor_ptr",
};

void registerNotes(LLVMContext &context) {
  for (StringRef name : noteNames)
    context.getMDKindID(name);
}

static const MDNode *find(const Function &function, Note note) {
  return function.getMetadata(noteNames[static_cast<size_t>(note)]);
}

bool hasNote(const Function &function, Note note) { return find(function, note); }

/// Returns the note's operands, or none if the function lacks the note.
static ArrayRef<MDOperand> operandsOf(const Function &function, Note note) {
  const MDNode *node = find(function, note);
  return node ? node->operands() : ArrayRef<MDOperand>();
}

SmallVector<uint64_t, 3> integersOf(const Function &function, Note note) {
  SmallVector<uint64_t, 3> integers;
  for (const MDOperand &operand : operandsOf(function, note))
    if (auto *integer = mdconst::dyn_extract_or_null<ConstantInt>(operand))
      integers.push_back(integer->getLimitedValue());
  return integers;
}

SmallVector<StringRef, 1> stringsOf(const Function &function, Note note) {
  SmallVector<StringRef, 1> strings;
  for (const MDOperand &operand : operandsOf(function, note))
    if (auto *string = dyn_cast_or_null<MDString>(operand))
      strings.push_back(string->getString());
  return strings;
}

SmallVector<Aspect> aspectsOf(const Function &function) {
  SmallVector<Aspect> aspects;
  for (Metadata *operand : operandsOf(function, Note::UsedAspects)) {
    StringRef name;
    if (auto *pair = dyn_cast_or_null<MDNode>(operand); pair && pair->getNumOperands() == 2) {
      if (auto *string = dyn_cast_or_null<MDString>(pair->getOperand(0)))
        name = string->getString();
      operand = pair->getOperand(1);
    }
    if (auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand))
      aspects.push_back({static_cast<int32_t>(number->getLimitedValue()), name});
  }
  return aspects;
}

uint32_t numberIn(StringRef text) {
  uint32_t number = 0;
  return text.getAsInteger(10, number) ? 0 : number;
}

bool isSpir(const Module &module) {
  return StringRef(module.getTargetTriple().str()).starts_with("spir");
}

StringRef unscopedName(const Function &function) {
  StringRef name = function.getName();
  size_t length = 0;
  if (!name.consume_front("_Z") || name.consumeInteger(10, length))
    return "";
  return name.take_front(length);
}

bool isBuiltin(const Function &function) {
  StringRef name = unscopedName(function);
  return name.starts_with("__spirv_") || name.starts_with("__sycl_") ||
         name.starts_with("__esimd_") || name == "__regcall3____builtin_invoke_simd";
}

bool isBfloat16Conversion(const Function &function) {
  StringRef name = function.getName();
  return (name.consume_front("__devicelib_ConvertFToBF16INTEL") ||
          name.consume_front("__devicelib_ConvertBF16ToFINTEL")) &&
         is_contained({"", "Vec1", "Vec2", "Vec3", "Vec4", "Vec8", "Vec16"}, name);
}

bool isVirtual(const Function &function) { return function.hasFnAttribute("indirectly-callable"); }

bool isEntryPoint(const Function &function, const Options &options) {
  if (function.isDeclaration())
    return false;
  if (isKernel(function) || isVirtual(function))
    return true;
  return function.hasFnAttribute("sycl-module-id") && !options.onlyKernelsAreEntryPoints &&
         !isBuiltin(function) && !function.getName().starts_with("__builtin_");
}

/// A template's demangled name starts with its return type, so for a template the return type
/// decides. That is odd, but a library from Intel's tool exports by this rule, and kerf's imports
/// must match it.
static bool hasReservedName(const Function &function) {
  return function.getName().starts_with("__") || demangle(function.getName()).starts_with("__");
}

bool isImportable(const Function &function, const Options &options) {
  if (function.isDeclaration() && isBfloat16Conversion(function))
    return true;
  if (!options.imageDependencies || function.isIntrinsic())
    return false;
  // Builtins are tested first, because the demangler does not know every type that they take.
  if (isBuiltin(function) || hasReservedName(function))
    return false;
  return function.isDeclaration() || (function.hasFnAttribute("sycl-module-id") &&
                                      !isKernel(function) && !function.hasLocalLinkage());
}

bool staysExternal(const Function &function, const Options &options) {
  if (function.hasFnAttribute("openmp-target-declare") || function.hasFnAttribute("VCStackCall"))
    return true;
  if (options.imageDependencies)
    return isKernel(function) || isImportable(function, options);
  return function.hasFnAttribute("sycl-entry-point") || isVirtual(function) ||
         function.hasFnAttribute("referenced-indirectly");
}

std::optional<RegisteredKernel> parseRegisteredKernel(const Metadata *entry) {
  auto *pair = dyn_cast_or_null<MDNode>(entry);
  if (!pair || pair->getNumOperands() != 2)
    return std::nullopt;
  auto *userName = dyn_cast_or_null<MDString>(pair->getOperand(0));
  auto *symbol = dyn_cast_or_null<MDString>(pair->getOperand(1));
  if (!userName || !symbol)
    return std::nullopt;
  return RegisteredKernel{userName->getString(), symbol->getString()};
}

bool isDeviceGlobal(const GlobalVariable &variable) {
  return variable.hasAttribute("sycl-device-global-size");
}

bool hasImageScope(const GlobalVariable &variable) {
  return variable.hasAttribute("sycl-device-image-scope") &&
         attributeOf(variable, "sycl-device-image-scope") != "false";
}

} // namespace kerf::sycl
