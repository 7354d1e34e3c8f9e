; A barrier is lowered by its function's work-group size, in a callee too.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s --mcpu gfx90a --mcpu gfx1200

target triple = "amdgcn-amd-amdhsa"

define internal void @waits() noinline convergent "amdgpu-flat-work-group-size"="1,32" {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define protected amdgpu_kernel void @kernel() convergent "amdgpu-flat-work-group-size"="1,32" {
  call void @waits()
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
