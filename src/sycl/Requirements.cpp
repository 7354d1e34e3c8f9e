#include "sycl/Requirements.h"

#include "support/Words.h"
#include "sycl/Annotations.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

/// Each field is a list of words.
struct Devices {
  StringLiteral prefix, names, subGroupSizes, aspects;
};

#define EVERY_DEVICE                                                                               \
  "fp16 atomic64 ext_oneapi_ballot_group ext_oneapi_fixed_size_group "                             \
  "ext_oneapi_opportunistic_group ext_oneapi_tangle_group "

constexpr Devices knownDevices[] = {
    {"intel_gpu_", "acm_g10 acm_g11 acm_g12 adl_n adl_p adl_s dg1 ehl icllp rkl tgllp", "8 16 32",
     EVERY_DEVICE "ext_intel_esimd"},
    {"intel_gpu_", "aml apl arl_h bdw cfl cml glk kbl mtl_h mtl_u skl whl", "8 16 32",
     EVERY_DEVICE "ext_intel_esimd fp64"},
    {"intel_gpu_", "bmg_g21 bmg_g31 lnl_m ptl_h ptl_u pvc pvc_vg wcl", "16 32",
     EVERY_DEVICE "ext_intel_esimd fp64"},
    {"", "spir64_x86_64 x86_64 intel_cpu_spr", "4 8 16 32 64",
     EVERY_DEVICE "cpu fp64 online_compiler online_linker queue_profiling usm_device_allocations "
                  "usm_host_allocations usm_shared_allocations usm_system_allocations "
                  "usm_atomic_host_allocations usm_atomic_shared_allocations ext_oneapi_srgb "
                  "ext_oneapi_native_assert ext_oneapi_private_alloca ext_oneapi_virtual_functions "
                  "ext_intel_legacy_image ext_intel_device_id ext_intel_gpu_slices "
                  "ext_intel_gpu_subslices_per_slice ext_intel_gpu_eu_count_per_subslice "
                  "ext_intel_gpu_hw_threads_per_eu"},
    {"", "spir64 spir64_gen spir64_fpga", "", ""},
};

#undef EVERY_DEVICE

} // namespace

Requirements Requirements::of(const Module &image, ArrayRef<Function *> entryPoints) {
  Requirements needs;
  for (const Function &function : image) {
    if (!function.hasMetadata())
      continue;
    for (Aspect aspect : aspectsOf(function)) {
      // Negative numbers are the compiler's own.
      if (aspect.number < 0)
        continue;
      needs.aspects.insert(aspect.number);
      if (!aspect.name.empty())
        needs.aspectNames.insert(aspect.name);
    }
    for (uint64_t target : integersOf(function, Note::FixedTargets))
      needs.fixedTargets.insert(target);
    for (auto [note, field] : {std::pair(Note::JointMatrix, &needs.jointMatrix),
                               std::pair(Note::JointMatrixMad, &needs.jointMatrixMad)})
      if (auto strings = stringsOf(function, note); !strings.empty() && !strings[0].empty())
        *field = strings[0];
    if (needs.workGroupSize.empty()) {
      if (auto dimensions = integersOf(function, Note::WorkGroupDimensions); !dimensions.empty())
        needs.workGroupDimensions = dimensions[0];
      needs.workGroupSize = integersOf(function, Note::WorkGroupSize);
    }
  }
  for (const Function *entry : entryPoints)
    if (auto size = integersOf(*entry, Note::SubGroupSize); !size.empty())
      needs.subGroupSizes.insert(size[0]);
  return needs;
}

bool Requirements::areMetBy(StringRef target) const {
  for (const Devices &devices : knownDevices) {
    if (StringRef name = target; name.consume_front(devices.prefix) && hasWord(devices.names, name))
      return all_of(aspectNames,
                    [&](StringRef aspect) { return hasWord(devices.aspects, aspect); }) &&
             all_of(subGroupSizes,
                    [&](uint32_t size) { return hasWord(devices.subGroupSizes, utostr(size)); });
  }
  return true;
}

} // namespace kerf::sycl
