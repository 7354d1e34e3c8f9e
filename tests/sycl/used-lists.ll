; llvm.used goes. On SPIR, device globals leave llvm.compiler.used; the rest is in every image.
; RUN: %{images} --show contents,globals -split=kernel -device-globals %s | %{exactly}=CHECK

; CHECK:      image 0: k2
; CHECK-NEXT:   defines: k2
; CHECK-NEXT:   variables: llvm.compiler.used other(internal)
; CHECK-NEXT: image 1: k1
; CHECK-NEXT:   defines: k1
; CHECK-NEXT:   variables: read(internal) llvm.compiler.used other(internal)
; CHECK-NEXT:   device globals:
; CHECK-NEXT:     read = [4, 0]
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
@read = internal addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="read"
@idle = internal addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="idle"
@open = addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="open"
@other = internal addrspace(1) global i32 0
@llvm.used = appending global [2 x ptr] [ptr @k1, ptr @only_listed], section "llvm.metadata"
@llvm.compiler.used = appending global [4 x ptr addrspace(4)] [
  ptr addrspace(4) addrspacecast (ptr addrspace(1) @read to ptr addrspace(4)),
  ptr addrspace(4) addrspacecast (ptr addrspace(1) @idle to ptr addrspace(4)),
  ptr addrspace(4) addrspacecast (ptr addrspace(1) @open to ptr addrspace(4)),
  ptr addrspace(4) addrspacecast (ptr addrspace(1) @other to ptr addrspace(4))
], section "llvm.metadata"
declare spir_func void @only_listed()
define spir_kernel void @k1() {
  store i32 1, ptr addrspace(1) @read
  ret void
}
define spir_kernel void @k2() {
  ret void
}
