; Intel's tool drops a linkonce_odr entry point that has no callers.
; RUN: %{images} --show contents -split=kernel %s | %{exactly}=CHECK

; CHECK:      image 0: k
; CHECK-NEXT:   defines: k(weak_odr)
; CHECK-NEXT: image 1: external
; CHECK-NEXT:   defines: external(weak_odr)
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
define linkonce_odr spir_kernel void @k() {
  ret void
}
define linkonce_odr spir_func void @external() "sycl-module-id"="a.cpp" {
  ret void
}
