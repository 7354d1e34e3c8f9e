#include "sycl/Requirements.h"

#include "support/Words.h"
#include "sycl/Annotations.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

/// Describes a family of devices. Each field but the prefix is a list of words.
struct Devices {
  StringLiteral prefix, names, subGroupSizes, aspects;
};

#define EVERY_DEVICE                                                                               \
  "fp16 atomic64 ext_oneapi_ballot_group ext_oneapi_fixed_size_group "                             \
  "ext_oneapi_opportunistic_group ext_oneapi_tangle_group "
#define CUDA_OR_HIP                                                                                \
  "gpu fp64 online_compiler online_linker queue_profiling ext_intel_device_id "                    \
  "ext_intel_pci_address ext_intel_memory_bus_width ext_intel_memory_clock_rate "
#define USM "usm_device_allocations usm_host_allocations usm_shared_allocations "
#define ATOMIC_USM "usm_atomic_host_allocations usm_atomic_shared_allocations "
#define GRAPHS "ext_oneapi_graph ext_oneapi_limited_graph ext_intel_device_info_uuid "
#define AMD CUDA_OR_HIP "fp16 ext_intel_free_memory "
#define NVIDIA                                                                                     \
  CUDA_OR_HIP USM GRAPHS                                                                           \
      "ext_intel_free_memory ext_oneapi_native_assert ext_oneapi_ballot_group "                    \
      "ext_oneapi_fixed_size_group ext_oneapi_opportunistic_group ext_oneapi_bindless_images "     \
      "ext_oneapi_bindless_images_1d_usm ext_oneapi_bindless_images_2d_usm "                       \
      "ext_oneapi_bindless_images_sample_2d_usm ext_oneapi_bindless_images_shared_usm "            \
      "ext_oneapi_cubemap ext_oneapi_cubemap_seamless_filtering "                                  \
      "ext_oneapi_external_memory_import ext_oneapi_external_semaphore_import "                    \
      "ext_oneapi_image_array ext_oneapi_mipmap ext_oneapi_mipmap_anisotropy "                     \
      "ext_oneapi_mipmap_level_reference ext_oneapi_unique_addressing_per_dim "

/// This table has what Intel's tool lets through for each target, which may be less than the
/// hardware can run. gfx1200 and gfx1201 are left unknown, because that tool credits them with
/// nothing at all.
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
    {"nvidia_gpu_sm_", "50 52", "32", NVIDIA},
    {"nvidia_gpu_sm_", "53", "32", NVIDIA "fp16"},
    {"nvidia_gpu_sm_", "60 61 62 70 72 75", "32", NVIDIA "fp16 atomic64"},
    {"nvidia_gpu_sm_", "80 86 87 89", "32", NVIDIA "fp16 atomic64 ext_oneapi_cuda_async_barrier"},
    {"nvidia_gpu_sm_", "90 90a", "32",
     NVIDIA ATOMIC_USM "fp16 atomic64 ext_oneapi_cuda_async_barrier ext_oneapi_cuda_cluster_group "
                       "usm_system_allocations"},
    {"amd_gpu_gfx", "700 701 702 703 704 705 801 802 803 805 810", "16", AMD},
    {"amd_gpu_gfx", "900 902 904 909", "64", AMD},
    {"amd_gpu_gfx", "906 90c", "64", AMD USM ATOMIC_USM},
    {"amd_gpu_gfx", "908 940 941 942", "64", AMD USM ATOMIC_USM GRAPHS},
    {"amd_gpu_gfx", "90a", "64", AMD USM ATOMIC_USM GRAPHS "atomic64 ext_oneapi_native_assert"},
    {"amd_gpu_gfx", "1010 1011 1012 1013 1032 1033 1034 1035 1036 1101 1102 1103 1150 1151", "32",
     AMD USM ATOMIC_USM},
    {"amd_gpu_gfx", "1030", "32", AMD USM ATOMIC_USM GRAPHS "atomic64"},
    {"amd_gpu_gfx", "1031", "32", CUDA_OR_HIP USM ATOMIC_USM "fp16"},
    {"amd_gpu_gfx", "1100", "32", AMD USM ATOMIC_USM GRAPHS},
};

#undef EVERY_DEVICE
#undef CUDA_OR_HIP
#undef USM
#undef ATOMIC_USM
#undef GRAPHS
#undef AMD
#undef NVIDIA

} // namespace

Requirements Requirements::of(const Module &image, ArrayRef<Function *> entryPoints) {
  Requirements needs;
  for (const Function &function : image) {
    if (!function.hasMetadata())
      continue;
    for (Aspect aspect : aspectsOf(function)) {
      // Aspects with negative numbers are internal to the compiler.
      if (aspect.number < 0)
        continue;
      if (StringRef &name = needs.aspects[aspect.number]; name.empty())
        name = aspect.name;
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
      return all_of(make_second_range(aspects),
                    [&](StringRef aspect) {
                      return !aspect.empty() && hasWord(devices.aspects, aspect);
                    }) &&
             all_of(subGroupSizes,
                    [&](uint32_t size) { return hasWord(devices.subGroupSizes, utostr(size)); });
  }
  return true;
}

} // namespace kerf::sycl
