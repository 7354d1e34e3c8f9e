; Each field of the key separates kernels, nothing else does, and images go by descending key.
; RUN: %{images} -split=source %s | %{exactly}=CHECK
; RUN: %{images} -split=kernel -split=auto %s | %{exactly}=CHECK

; CHECK:      image 0: other_file
; CHECK-NEXT: image 1: registers
; CHECK-NEXT: image 2: grf
; CHECK-NEXT: image 3: aspect6 aspect6_named
; CHECK-NEXT: image 4: aspects_up aspects_down
; CHECK-NEXT: image 5: aspect5
; CHECK-NEXT: image 6: negative
; CHECK-NEXT: image 7: aspect10
; CHECK-NEXT: image 8: work_group
; CHECK-NEXT: image 9: dimensions
; CHECK-NEXT: image 10: sub_group
; CHECK-NEXT: image 11: level
; CHECK-NEXT: image 12: matrix
; CHECK-NEXT: image 13: mad
; CHECK-NEXT: image 14: plain same
; CHECK-NEXT: image 15: no_file
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @plain() #0 {
  ret void
}
define spir_kernel void @same() #0 "calls-indirectly"="s" !sycl_declared_aspects !0 !sycl_fixed_targets !0 !max_work_group_size !0 {
  ret void
}
define spir_kernel void @other_file() "sycl-module-id"="b.cpp" {
  ret void
}
define spir_kernel void @no_file() {
  ret void
}
define spir_kernel void @registers() #0 "sycl-register-alloc-mode"="2" {
  ret void
}
define spir_kernel void @grf() #0 "sycl-grf-size"="256" {
  ret void
}
define spir_kernel void @level() #0 "sycl-optlevel"="2" {
  ret void
}
define spir_kernel void @aspect5() #0 !sycl_used_aspects !{i32 5} {
  ret void
}
define spir_kernel void @aspect6() #0 !sycl_used_aspects !0 {
  ret void
}
define spir_kernel void @aspect6_named() #0 !sycl_used_aspects !{!{!"fp64", i32 6}} {
  ret void
}
define spir_kernel void @aspect10() #0 !sycl_used_aspects !{i32 10} {
  ret void
}
define spir_kernel void @aspects_up() #0 !sycl_used_aspects !{i32 5, i32 10} {
  ret void
}
define spir_kernel void @aspects_down() #0 !sycl_used_aspects !{i32 10, i32 5} {
  ret void
}
define spir_kernel void @negative() #0 !sycl_used_aspects !{i32 -1} {
  ret void
}
define spir_kernel void @work_group() #0 !reqd_work_group_size !0 {
  ret void
}
define spir_kernel void @dimensions() #0 !work_group_num_dim !{i32 1} {
  ret void
}
define spir_kernel void @sub_group() #0 !intel_reqd_sub_group_size !{i32 8} {
  ret void
}
define spir_kernel void @matrix() #0 !sycl_joint_matrix !{!"m"} {
  ret void
}
define spir_kernel void @mad() #0 !sycl_joint_matrix_mad !{!"m"} {
  ret void
}
attributes #0 = { "sycl-module-id"="a.cpp" }
!0 = !{i32 6}
