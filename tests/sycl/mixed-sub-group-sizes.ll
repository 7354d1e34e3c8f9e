; Intel's tool declares the first kernel's sub-group size for an unsplit image with several.
; RUN: %{images} --show requirements %s | %{exactly}=CHECK

; CHECK:      image 0: k1 k2
; CHECK-NEXT:   device requirements:
; CHECK-NEXT:     aspects = []
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k1() !intel_reqd_sub_group_size !{i32 8} {
  ret void
}
define spir_kernel void @k2() !intel_reqd_sub_group_size !{i32 16} {
  ret void
}
