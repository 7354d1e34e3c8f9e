#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace kerf {

/// What each wave and each workgroup of a kernel take.
struct Demands {
  unsigned lanes = 64, workgroupSize = 1024;
  /// The VGPRs include the AGPRs, as they do in the metadata.
  uint64_t vgprs = 0, sgprs = 0, lds = 0;
  /// The descriptor may ask for more VGPRs than the code uses. This is its field, plus one.
  unsigned vgprBlocks = 1;
  /// A workgroup may spread over the two compute units of a workgroup processor.
  bool spansTwoUnits = false;
};

/// Returns how many of a kernel's waves fit on one SIMD, under the launch that suits it best.
/// Returns nothing for a processor that kerf does not know.
std::optional<unsigned> wavesOn(llvm::StringRef processor, const Demands &demands);

} // namespace kerf
