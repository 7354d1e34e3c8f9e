#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// What the runtime needs to set one specialization constant of one image.
struct SpecConstant {
  /// A field is a scalar of the constant or, if its id is `padding`, a gap at the end of a
  /// composite.
  struct Field {
    uint32_t id, offset, size;
  };
  static constexpr uint32_t padding = UINT32_MAX;

  std::string name;
  std::vector<Field> fields;
  /// Holds the default value, in as many bytes as the fields span.
  std::string defaults;
};

/// Returns whether calls to `function` read a constant and are lowered in `mode`.
bool readsSpecConstant(const llvm::Function &function, SpecConstantMode mode);

/// Replaces the calls that read constants. The functions that contain them must be editable.
/// Returns the constants in the order of their ids, or none for `SpecConstantMode::Defaults`.
Expected<std::vector<SpecConstant>> lowerSpecConstants(llvm::Module &image, SpecConstantMode mode);

} // namespace kerf::sycl
