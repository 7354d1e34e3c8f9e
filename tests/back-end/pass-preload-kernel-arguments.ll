; The back end replaces a kernel by one that takes its hidden arguments in registers.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s --mcpu gfx942
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

@kernels = protected addrspace(1) global ptr @kernel

define protected amdgpu_kernel void @kernel(ptr addrspace(1) inreg %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %blocks = load i32, ptr addrspace(4) %hidden
  store i32 %blocks, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
