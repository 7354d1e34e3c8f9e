; NVPTX has its own kernels, no device libraries, and keeps all of llvm.compiler.used.
; RUN: %{images} --show contents,mask,metadata,local -split=kernel -emit-program-metadata %s \
; RUN:   | %{exactly}=CHECK

; CHECK:      image 0: k2
; CHECK-NEXT:   defines: k2
; CHECK-NEXT:   variables: g(internal) llvm.compiler.used
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 0
; CHECK-NEXT:   program metadata:
; CHECK-NEXT:     id@global_id_mapping = "g"
; CHECK-NEXT: image 1: k1
; CHECK-NEXT:   defines: k1
; CHECK-NEXT:   declares: __devicelib_memcpy
; CHECK-NEXT:   variables: g(internal) llvm.compiler.used
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 0
; CHECK-NEXT:   program metadata:
; CHECK-NEXT:     id@global_id_mapping = "g"
; CHECK-NEXT: end

target triple = "nvptx64-nvidia-cuda"
@g = internal addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="id"
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @g to ptr)], section "llvm.metadata"
define ptx_kernel void @k1() "sycl-work-group-static" {
  call void @__devicelib_memcpy()
  ret void
}
define ptx_kernel void @k2() {
  ret void
}
declare void @__devicelib_memcpy()
