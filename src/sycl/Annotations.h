// These functions read what Intel's front end says about functions and variables, in attributes,
// metadata and names.

#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// A note is a kind of metadata that the front end attaches to functions.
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

/// Registers every kind of note at once, so that later look-ups do not change the context.
void registerNotes(llvm::LLVMContext &context);

bool hasNote(const llvm::Function &function, Note note);
/// Returns those of the note's operands that are integers, zero-extended.
llvm::SmallVector<uint64_t, 3> integersOf(const llvm::Function &function, Note note);
/// Returns those of the note's operands that are strings.
llvm::SmallVector<llvm::StringRef, 1> stringsOf(const llvm::Function &function, Note note);

struct Aspect {
  int32_t number;
  /// The name is empty if the front end gave only the number.
  llvm::StringRef name;
};
llvm::SmallVector<Aspect> aspectsOf(const llvm::Function &function);

/// Returns the value of a string attribute, or an empty string if the attribute is absent.
inline llvm::StringRef attributeOf(const llvm::Function &function, llvm::StringRef name) {
  return function.getFnAttribute(name).getValueAsString();
}
inline llvm::StringRef attributeOf(const llvm::GlobalVariable &variable, llvm::StringRef name) {
  return variable.getAttribute(name).getValueAsString();
}
/// Parses `text` as a decimal number, and returns 0 if it is not one.
uint32_t numberIn(llvm::StringRef text);

/// Looks at the triple's text, because llvm::Triple does not know Intel's architectures, such as
/// spir64_gen.
bool isSpir(const llvm::Module &module);

/// Returns `NAME` if the function is mangled as `_Z<length>NAME...`, and otherwise an empty string.
llvm::StringRef unscopedName(const llvm::Function &function);
/// Returns whether the SPIR-V translator or the device's compiler implements the function.
bool isBuiltin(const llvm::Function &function);
bool isBfloat16Conversion(const llvm::Function &function);
bool isVirtual(const llvm::Function &function);
bool isEntryPoint(const llvm::Function &function, const Options &options);
/// Returns whether the runtime can link the function in from another image.
bool isImportable(const llvm::Function &function, const Options &options);
/// Returns whether the function stays visible outside an image even if it is not one of that
/// image's entry points.
bool staysExternal(const llvm::Function &function, const Options &options);

/// An entry of `!sycl_registered_kernels`, by which a program finds a kernel compiled at run time.
struct RegisteredKernel {
  llvm::StringRef userName, symbol;
};
std::optional<RegisteredKernel> parseRegisteredKernel(const llvm::Metadata *entry);

bool isDeviceGlobal(const llvm::GlobalVariable &variable);
bool hasImageScope(const llvm::GlobalVariable &variable);

} // namespace kerf::sycl
