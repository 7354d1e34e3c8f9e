; Kernels that reach an assertion are listed; all are, if a pointer may lead to one.
; RUN: %{images} --show assert -split=source %s | %{exactly}=SPLIT

; SPLIT:      image 0: indirect beside_indirect
; SPLIT-NEXT:   assert used:
; SPLIT-NEXT:     beside_indirect = 1
; SPLIT-NEXT:     indirect = 1
; SPLIT-NEXT: image 1: asserts quiet
; SPLIT-NEXT:   assert used:
; SPLIT-NEXT:     asserts = 1
; SPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
declare spir_func void @__devicelib_assert_fail()
define spir_func void @check() {
  call spir_func void @check()
  call spir_func void @__devicelib_assert_fail()
  ret void
}
define spir_func void @target() "referenced-indirectly" {
  call spir_func void @check()
  ret void
}
define spir_kernel void @asserts() "sycl-module-id"="a" {
  call spir_func void @check()
  ret void
}
define spir_kernel void @quiet() "sycl-module-id"="a" {
  ret void
}
define spir_kernel void @indirect(ptr %f) "sycl-module-id"="b" {
  call spir_func void %f()
  ret void
}
define spir_kernel void @beside_indirect() "sycl-module-id"="b" {
  ret void
}
