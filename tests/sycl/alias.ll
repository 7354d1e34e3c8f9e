; Intel's tool leaves a bare declaration for an alias. The image needs the function.
; RUN: %{images} --show contents -split=kernel %s | %{exactly}=CHECK

; CHECK:      image 0: k2
; CHECK-NEXT:   defines: k2
; CHECK-NEXT: image 1: k1
; CHECK-NEXT:   defines: k1 real(internal)
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
@other_name = alias void (), ptr @real
define spir_func void @real() {
  ret void
}
define spir_kernel void @k1() {
  call spir_func void @other_name()
  ret void
}
define spir_kernel void @k2() {
  ret void
}
