#include "sycl/Sanitizers.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

struct Sanitizer {
  StringLiteral name, table;
};

constexpr Sanitizer sanitizers[] = {
    {"asan", "__AsanKernelMetadata"},
    {"msan", "__MsanKernelMetadata"},
    {"tsan", "__TsanKernelMetadata"},
};

MDNode *hostAccessDecoration(LLVMContext &context) {
  constexpr unsigned hostAccess = 6147, readOnly = 0;
  auto number = [&](unsigned value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value));
  };
  return MDTuple::get(context, {number(hostAccess), number(readOnly),
                                MDString::get(context, "_Z20__SanitizerKernelMetadata")});
}

} // namespace

StringRef sanitizerOf(const Module &module) {
  for (const Sanitizer &sanitizer : sanitizers)
    if (module.getNamedGlobal(sanitizer.table))
      return sanitizer.name;
  return "";
}

void exposeSanitizerTable(Module &module) {
  for (const Sanitizer &sanitizer : sanitizers) {
    GlobalVariable *array = module.getNamedGlobal(sanitizer.table);
    if (!array || !array->hasAppendingLinkage() || !array->hasInitializer())
      continue;
    auto *type = StructType::create(module.getContext(), array->getValueType());
    auto *table =
        new GlobalVariable(module, type, array->isConstant(), GlobalValue::ExternalLinkage,
                           ConstantStruct::get(type, array->getInitializer()), "", nullptr,
                           array->getThreadLocalMode(), array->getAddressSpace());
    table->copyAttributesFrom(array);
    table->addAttribute("sycl-device-global-size",
                        std::to_string(module.getDataLayout().getTypeAllocSize(type)));
    table->addMetadata(
        "spirv.Decorations",
        *MDTuple::get(module.getContext(), hostAccessDecoration(module.getContext())));
    table->takeName(array);
    array->replaceAllUsesWith(table);
    array->eraseFromParent();
  }
}

} // namespace kerf::sycl
