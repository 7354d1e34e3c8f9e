; A device global is also used by the kernels that reach it through another variable.
; RUN: not %{post-link} -device-globals -split=kernel %s -o %t.table 2>&1 | FileCheck %s

; CHECK: device_global variable 'g' {{.*}} is used in more than one device image.

target triple = "spir64-unknown-unknown"
@g = addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="id" "sycl-device-image-scope"
@pointer = internal addrspace(1) constant ptr addrspace(1) @g
define spir_kernel void @k1() {
  %p = load ptr addrspace(1), ptr addrspace(1) @pointer
  ret void
}
define spir_kernel void @k2() {
  store i32 1, ptr addrspace(1) @g
  ret void
}
