; The call counts of a profiled build do not get in the way of merging, and an option that would cut
; compilation short is refused.
; RUN: %{compile-check} %s
; RUN: not kerf compile %s --mcpu gfx90a --mllvm -stop-before=amdgpu-isel -o %t 2>&1 | grep 'use llc'

target triple = "amdgcn-amd-amdhsa"

define void @callee() {
  ret void
}

define amdgpu_kernel void @kernel() {
  call void @callee()
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 5, !"CG Profile", !{!{ptr @kernel, ptr @callee, i64 32}}}
