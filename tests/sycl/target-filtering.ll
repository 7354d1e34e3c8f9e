; A table leaves out the images that its target cannot run. Unknown targets get all of them.
; Aspects are matched by name, so no known target runs an image with a bare number for one.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %{post-link} -split=kernel -properties %s -o all.table -o intel_gpu_dg1,dg1.table \
; RUN:   -o intel_gpu_pvc,pvc.table -o spir64_x86_64,cpu.table -o nvidia_gpu_sm_50,nvidia.table \
; RUN:   -o amd_gpu_gfx90a,amd.table -o intel_gpu_12_60_7,unknown.table 2>&1 | count 0
; RUN: count 6 < all.table
; RUN: count 6 < unknown.table
; RUN: count 5 < cpu.table
; RUN: cat dg1.table pvc.table nvidia.table amd.table | %{exactly}=CHECK
; RUN: not ls all_intel_gpu_dg1_3.prop
; RUN: grep -x 'compile_target=2|oBAAAAAAAAwcwlmc2QzX4hjNfZDN' all_spir64_x86_64_0.prop

; CHECK:      [Code|Properties]
; CHECK-NEXT: all_0.bc|all_intel_gpu_dg1_0.prop
; CHECK-NEXT: all_1.bc|all_intel_gpu_dg1_1.prop
; CHECK-NEXT: all_4.bc|all_intel_gpu_dg1_4.prop
; CHECK-NEXT: [Code|Properties]
; CHECK-NEXT: all_1.bc|all_intel_gpu_pvc_1.prop
; CHECK-NEXT: all_3.bc|all_intel_gpu_pvc_3.prop
; CHECK-NEXT: all_4.bc|all_intel_gpu_pvc_4.prop
; CHECK-NEXT: [Code|Properties]
; CHECK-NEXT: all_1.bc|all_nvidia_gpu_sm_50_1.prop
; CHECK-NEXT: all_3.bc|all_nvidia_gpu_sm_50_3.prop
; CHECK-NEXT: [Code|Properties]
; CHECK-NEXT: all_3.bc|all_amd_gpu_gfx90a_3.prop
; CHECK-NEXT: all_4.bc|all_amd_gpu_gfx90a_4.prop

target triple = "spir64-unknown-unknown"
define spir_kernel void @size8() !intel_reqd_sub_group_size !{i32 8} {
  ret void
}
define spir_kernel void @size32() !intel_reqd_sub_group_size !{i32 32} {
  ret void
}
define spir_kernel void @nameless() !sycl_used_aspects !{i32 6} {
  ret void
}
define spir_kernel void @fp64() !sycl_used_aspects !{!{!"fp64", i32 6}} {
  ret void
}
define spir_kernel void @fp16() !sycl_used_aspects !{!{!"fp16", i32 5}} {
  ret void
}
