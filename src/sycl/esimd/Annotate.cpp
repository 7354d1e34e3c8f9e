// This file adds the types and attributes that the SPIR-V writer turns into the vector compiler's
// decorations.

#include "sycl/esimd/Builtins.h"
#include "sycl/esimd/Calls.h"
#include "sycl/esimd/Stages.h"

#include "ir/Indexer.h"
#include "sycl/Annotations.h"

#include "llvm/IR/AttributeMask.h"

using namespace llvm;

namespace kerf::sycl::esimd {

/// An accessor's pointer becomes a surface that may be read and written. Any other pointer becomes
/// global, unless it is local or passed by value.
static Type *kernelParameterType(const Argument &parameter, ArrayRef<uint64_t> isAccessor) {
  constexpr unsigned readWrite = 2;
  Type *type = parameter.getType();
  if (!type->isPointerTy() || type->getPointerAddressSpace() == localAddressSpace ||
      parameter.hasByValAttr())
    return type;
  if (parameter.getArgNo() < isAccessor.size() && isAccessor[parameter.getArgNo()])
    return TargetExtType::get(type->getContext(), "spirv.BufferSurfaceINTEL", {}, readWrite);
  return PointerType::get(type->getContext(), globalAddressSpace);
}

static void retypeParameters(Function &old, bool makesSurfaces) {
  SmallVector<uint64_t, 3> isAccessor;
  if (makesSurfaces)
    isAccessor = integersOf(old, Note::AccessorArguments);
  SmallVector<Type *> types;
  AttributeList attributes = old.getAttributes();
  for (const Argument &parameter : old.args()) {
    types.push_back(kernelParameterType(parameter, isAccessor));
    if (types.back()->isTargetExtTy())
      attributes = attributes.removeParamAttributes(
          old.getContext(), parameter.getArgNo(),
          AttributeFuncs::typeIncompatible(types.back(),
                                           attributes.getParamAttrs(parameter.getArgNo())));
  }
  if (equal(types, old.getFunctionType()->params()))
    return;

  Function &kernel =
      moveToNewSignature(old, FunctionType::get(old.getReturnType(), types, false), attributes);
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  for (auto [before, parameter] : zip_equal(old.args(), kernel.args())) {
    Type *type = before.getType();
    Value *value = &parameter;
    // The cast goes through an integer, because SPIR-V casts an address space only to or from the
    // generic one.
    if (type != parameter.getType() && parameter.getType()->isPointerTy())
      value = builder.CreateIntToPtr(builder.CreatePtrToInt(value, builder.getInt64Ty()), type);
    else if (type != parameter.getType())
      value = callGenX(builder,
                       "address.convert" + overloadSuffix(type) + ".t_spirv.BufferSurfaceINTEL_2",
                       type, value, Effect::Pure);
    parameter.takeName(&before);
    before.replaceAllUsesWith(value);
  }
  old.replaceAllUsesWith(&kernel);
  old.eraseFromParent();
}

void retypeKernelParameters(Module &module, bool makesSurfaces) {
  for (Function *kernel : kernelsOf(module))
    retypeParameters(*kernel, makesSurfaces);
}

static void annotateKernel(Function &kernel) {
  LLVMContext &context = kernel.getContext();
  kernel.addFnAttr("CMGenxMain");
  kernel.addFnAttr("oclrt", "1");
  requireOneLane(kernel);
  for (Argument &parameter : kernel.args())
    parameter.addAttr(Attribute::get(context, "VCArgumentIOKind", "0"));
}

void annotateForSpirv(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    variable.addAttribute("VCGlobalVariable");
    if (isVolatile(variable))
      variable.addAttribute("VCVolatile");
    if (variable.hasAttribute("genx_byte_offset"))
      variable.addAttribute("VCByteOffset", attributeOf(variable, "genx_byte_offset"));
  }
  for (Function &function : module) {
    if (function.getIntrinsicID() == Intrinsic::not_intrinsic)
      function.addFnAttr("VCFunction");
    if (function.hasFnAttribute("CMGenxSIMT"))
      function.addFnAttr("VCSIMTCall", attributeOf(function, "CMGenxSIMT"));
    if (isKernel(function) && !function.isDeclaration())
      annotateKernel(function);
  }
}

} // namespace kerf::sycl::esimd
