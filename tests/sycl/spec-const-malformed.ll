; A read that cannot be lowered is an error that names the function, and nothing is written.
; RUN: rm -rf %t && mkdir %t
; RUN: not %{post-link} -split=kernel -spec-const=native %s -o %t/x.table 2>&1 | FileCheck %s
; RUN: ls -A %t | count 0

; CHECK: error: in function 'bad': a specialization constant has no constant string for a name

target triple = "spir64-unknown-unknown"
define spir_kernel void @good() {
  ret void
}
define spir_kernel void @bad(ptr %p) {
  %a = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr %p, ptr %p, ptr %p)
  ret void
}
declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr, ptr, ptr)
