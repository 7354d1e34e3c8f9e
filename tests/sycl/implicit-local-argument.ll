; The position of the parameter that carries a kernel's static local memory.
; RUN: %{images} --show local %s | %{exactly}=CHECK

; CHECK:      image 0: second none plain
; CHECK-NEXT:   implicit local arg:
; CHECK-NEXT:     none = 4294967295
; CHECK-NEXT:     second = 1
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @second(i32 %x, ptr addrspace(3) "sycl-implicit-local-arg" %p) "sycl-work-group-static" {
  ret void
}
define spir_kernel void @none() "sycl-work-group-static" {
  ret void
}
define spir_kernel void @plain() {
  ret void
}
