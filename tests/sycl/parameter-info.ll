; A bit for each removed parameter. The set is written on request, even if it is empty.
; RUN: %{images} --show param -split=kernel -emit-param-info %s | %{exactly}=CHECK
; RUN: %{images} --show param -split=kernel %s | %{exactly}=OFF

; CHECK:      image 0: k2
; CHECK-NEXT:   kernel param opt:
; CHECK-NEXT: image 1: k1
; CHECK-NEXT:   kernel param opt:
; CHECK-NEXT:     k1 = bits 1000000011
; CHECK-NEXT: end

; OFF:      image 0: k2
; OFF-NEXT: image 1: k1
; OFF-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k1() !sycl_kernel_omit_args !{i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 1} {
  ret void
}
define spir_kernel void @k2() !sycl_kernel_omit_args !{} {
  ret void
}
