; SPIR-V takes a layout only as a constant, where unoptimized code computes it in a call.
; RUN: %{images} --show contents,code %s | %{exactly}=CHECK

; CHECK:      image 0: k
; CHECK-NEXT:   defines: k
; CHECK-NEXT:   store i32 1, ptr %out, align 4
; CHECK-NEXT:   ret void
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr %out) {
  %slot = alloca i32
  %generic = addrspacecast ptr %slot to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %generic
  %layout = load i32, ptr addrspace(4) %generic
  %converted = call spir_func i32 @joint_matrix_layout_to_spv(i32 %layout)
  store i32 %converted, ptr %out
  ret void
}
define linkonce_odr spir_func i32 @joint_matrix_layout_to_spv(i32 %layout) {
  ret i32 %layout
}
