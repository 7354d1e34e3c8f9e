; Intel's tool is silent when filtering leaves nothing, and the program then has no kernels.
; RUN: %{post-link} -symbols %s -o intel_gpu_dg1,%t.table 2>&1 | FileCheck %s
; RUN: count 1 < %t.table

; CHECK: warning: {{.*}}.table is empty: the target 'intel_gpu_dg1' lacks {{.*}}; a split would keep

target triple = "spir64-unknown-unknown"
define spir_kernel void @plain() {
  ret void
}
define spir_kernel void @fp64() !sycl_used_aspects !{!{!"fp64", i32 6}} {
  ret void
}
