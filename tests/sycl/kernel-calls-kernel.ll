; A kernel that another calls is copied into the caller's image, where it is no entry point.
; It is never imported, as it is by Intel's tool, because no image exports a kernel.
; RUN: %{images} --show contents,names,assert,local -split=kernel -emit-kernel-names %s \
; RUN:   | %{exactly}=CHECK
; RUN: %{images} --show contents,imported -split=kernel -emit-imported-symbols \
; RUN:   -allow-device-image-dependencies %s | %{exactly}=IMPORTS

; CHECK:      image 0: outer
; CHECK-NEXT:   defines: inner(internal) outer
; CHECK-NEXT:   declares: __devicelib_assert_fail
; CHECK-NEXT:   kernel names:
; CHECK-NEXT:     outer = 1
; CHECK-NEXT:   assert used:
; CHECK-NEXT:     inner = 1
; CHECK-NEXT:     outer = 1
; CHECK-NEXT: image 1: inner
; CHECK-NEXT:   defines: inner
; CHECK-NEXT:   declares: __devicelib_assert_fail
; CHECK-NEXT:   kernel names:
; CHECK-NEXT:     inner = 1
; CHECK-NEXT:   assert used:
; CHECK-NEXT:     inner = 1
; CHECK-NEXT: end

; IMPORTS:      image 0: outer
; IMPORTS-NEXT:   defines: inner outer
; IMPORTS-NEXT:   declares: __devicelib_assert_fail
; IMPORTS-NEXT: image 1: inner
; IMPORTS-NEXT:   defines: inner
; IMPORTS-NEXT:   declares: __devicelib_assert_fail
; IMPORTS-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @inner() #0 {
  call spir_func void @__devicelib_assert_fail()
  ret void
}
define spir_kernel void @outer() #0 {
  call spir_func void @inner()
  ret void
}
declare spir_func void @__devicelib_assert_fail()
attributes #0 = { "sycl-module-id"="a.cpp" }
