; Intel's tool aborts if a kernel in llvm.used has another use.
; RUN: %{images} --show contents -split=kernel %s | %{exactly}=CHECK

; CHECK:      image 0: k
; CHECK-NEXT:   defines: k
; CHECK-NEXT:   variables: address
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
@llvm.used = appending global [1 x ptr] [ptr @k], section "llvm.metadata"
@address = addrspace(1) global ptr @k
define spir_kernel void @k() {
  ret void
}
