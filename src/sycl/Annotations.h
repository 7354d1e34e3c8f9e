// What Intel's front end says about functions and variables, in attributes, metadata and names.

#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// The kinds of metadata on functions.
enum class Note : uint8_t {
  UsedAspects,
  FixedTargets,
  WorkGroupSize,
  WorkGroupDimensions,
  MaxWorkGroupSize,
  MaxLinearWorkGroupSize,
  SubGroupSize,
  JointMatrix,
  JointMatrixMad,
  OmittedArguments,
  ExplicitSimd,
  AccessorArguments,
};

/// Registers every kind at once, which keeps later look-ups from changing the context.
void registerNotes(llvm::LLVMContext &context);

/// The operands of that metadata; none if the function lacks it.
llvm::ArrayRef<llvm::MDOperand> operandsOf(const llvm::Function &function, Note note);
bool hasNote(const llvm::Function &function, Note note);
/// The operands that are integers, zero-extended.
llvm::SmallVector<uint64_t, 3> integersOf(const llvm::Function &function, Note note);
/// The operands that are strings.
llvm::SmallVector<llvm::StringRef, 1> stringsOf(const llvm::Function &function, Note note);

struct Aspect {
  int32_t number;
  /// Empty where the front end gave only the number.
  llvm::StringRef name;
};
llvm::SmallVector<Aspect> aspectsOf(const llvm::Function &function);

/// Empty if it is absent.
inline llvm::StringRef attributeOf(const llvm::Function &function, llvm::StringRef name) {
  return function.getFnAttribute(name).getValueAsString();
}
inline llvm::StringRef attributeOf(const llvm::GlobalVariable &variable, llvm::StringRef name) {
  return variable.getAttribute(name).getValueAsString();
}
/// The number that `text` is, or 0.
uint32_t numberIn(llvm::StringRef text);

/// By its text: LLVM does not know Intel's architectures, such as spir64_gen.
bool isSpir(const llvm::Module &module);

/// `NAME` of a function that is mangled as `_Z<length>NAME...`; else empty.
llvm::StringRef unscopedName(const llvm::Function &function);
/// One that the SPIR-V translator or the device's compiler implements.
bool isBuiltin(const llvm::Function &function);
bool isBfloat16Conversion(const llvm::Function &function);
bool isVirtual(const llvm::Function &function);
bool isEntryPoint(const llvm::Function &function, const Options &options);
/// One that the runtime can link in from another image.
bool isImportable(const llvm::Function &function, const Options &options);
/// One that stays visible outside an image of which it is no entry point.
bool staysExternal(const llvm::Function &function, const Options &options);

/// An entry of `!sycl_registered_kernels`, by which a program finds a kernel compiled at run time.
struct RegisteredKernel {
  llvm::StringRef userName, symbol;
};
std::optional<RegisteredKernel> parseRegisteredKernel(const llvm::Metadata *entry);

bool isDeviceGlobal(const llvm::GlobalVariable &variable);
bool hasImageScope(const llvm::GlobalVariable &variable);

} // namespace kerf::sycl
