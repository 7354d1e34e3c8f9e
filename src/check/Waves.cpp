#include "check/Waves.h"

#include "support/Words.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace kerf {
namespace {

struct Family {
  StringLiteral processors;
  unsigned mostWaves;
  /// A SIMD has this many VGPRs, and hands them out in granules. A descriptor counts them in
  /// blocks. All three are for waves of 64 lanes, and are twice as large for 32.
  unsigned vgprs, granule, block;
  /// This is 0 if every wave has all the SGPRs that it can name.
  unsigned sgprs;
  /// These are for one compute unit.
  unsigned simds, ldsKiB;
};

constexpr Family families[] = {
    {"gfx801 gfx802 gfx803 gfx805 gfx810 gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90c "
     "gfx9-generic",
     10, 256, 4, 4, 800, 4, 64},
    {"gfx90a gfx940 gfx941 gfx942 gfx9-4-generic", 8, 512, 8, 8, 800, 4, 64},
    {"gfx950", 8, 512, 8, 8, 800, 4, 160},
    {"gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic", 20, 512, 4, 4, 0, 2, 64},
    {"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic gfx1102 gfx1103 "
     "gfx1150 gfx1152 gfx1153 gfx11-generic",
     16, 512, 8, 4, 0, 2, 64},
    {"gfx1100 gfx1101 gfx1151 gfx1200 gfx1201 gfx12-generic", 16, 768, 12, 4, 0, 2, 64},
};

} // namespace

std::optional<unsigned> wavesOn(StringRef processor, const Demands &demands) {
  const Family *family =
      find_if(families, [&](const Family &each) { return hasWord(each.processors, processor); });
  if (family == std::end(families))
    return std::nullopt;
  uint64_t scale = demands.lanes == 32 ? 2 : 1;
  uint64_t vgprs = std::max(demands.vgprs, scale * family->block * demands.vgprBlocks);
  uint64_t waves = std::min<uint64_t>(
      family->mostWaves, scale * family->vgprs / alignTo(vgprs, scale * family->granule));
  if (family->sgprs && demands.sgprs)
    waves = std::min(waves, family->sgprs / demands.sgprs);
  // LDS limits the number of workgroups, so the largest workgroup brings the most waves.
  if (demands.lds) {
    uint64_t units = demands.spansTwoUnits ? 2 : 1;
    uint64_t workgroups = units * family->ldsKiB * 1024 / demands.lds;
    waves = std::min(waves, divideCeil(workgroups * divideCeil(demands.workgroupSize, 64 / scale),
                                       units * family->simds));
  }
  return waves;
}

} // namespace kerf
