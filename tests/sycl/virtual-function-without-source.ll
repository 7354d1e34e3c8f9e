; A virtual function is an entry point even without a module id, or no image would define it.
; RUN: %{images} --show contents,virtual -split=kernel -emit-only-kernels-as-entry-points %s \
; RUN:   | %{exactly}=CHECK

; CHECK:      image 0: one
; CHECK-NEXT:   defines: one
; CHECK-NEXT:   virtual functions:
; CHECK-NEXT:     virtual-functions-set = "first"
; CHECK-NEXT: image 1: k
; CHECK-NEXT:   defines: k
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k() {
  ret void
}
define spir_func void @one() "indirectly-callable"="first" {
  ret void
}
