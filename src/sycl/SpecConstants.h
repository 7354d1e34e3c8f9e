#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// What the runtime needs to set one specialization constant of one image.
struct SpecConstant {
  /// A scalar of the constant, or with `padding` for its id, a gap at its end.
  struct Field {
    uint32_t id, offset, size;
  };
  static constexpr uint32_t padding = UINT32_MAX;

  std::string name;
  std::vector<Field> fields;
  /// As many bytes as the fields span.
  std::string defaults;
};

/// Whether calls to `function` are lowered in `mode`.
bool readsSpecConstant(const llvm::Function &function, SpecConstantMode mode);

/// Replaces those calls, whose functions must be editable. Returns the constants in the order of
/// their ids; none for `SpecConstantMode::Defaults`.
Expected<std::vector<SpecConstant>> lowerSpecConstants(llvm::Module &image, SpecConstantMode mode);

} // namespace kerf::sycl
