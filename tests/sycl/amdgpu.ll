; AMDGPU kernels are entry points, and each takes the local memory that it uses.
; RUN: %{images} --show contents,names -split=kernel -emit-kernel-names %s | %{exactly}=CHECK

; CHECK:      image 0: k2
; CHECK-NEXT:   defines: k2
; CHECK-NEXT:   kernel names:
; CHECK-NEXT:     k2 = 1
; CHECK-NEXT: image 1: k1
; CHECK-NEXT:   defines: k1 helper(internal)
; CHECK-NEXT:   variables: lds(internal)
; CHECK-NEXT:   kernel names:
; CHECK-NEXT:     k1 = 1
; CHECK-NEXT: end

target triple = "amdgcn-amd-amdhsa"
@lds = internal addrspace(3) global i32 poison
define amdgpu_kernel void @k1() {
  call void @helper()
  ret void
}
define amdgpu_kernel void @k2() {
  ret void
}
define hidden void @helper() {
  store i32 0, ptr addrspace(3) @lds
  ret void
}
