; The back end reads a format from a named constant, which other groups share.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

@format = protected addrspace(4) constant [9 x i8] c"value %d\00"
@cursor = protected addrspace(1) global ptr addrspace(1) null

declare i32 @printf(ptr addrspace(4), ...)

define protected ptr addrspace(1) @__printf_alloc(i32 %size) noinline {
  %buffer = load volatile ptr addrspace(1), ptr addrspace(1) @cursor
  ret ptr addrspace(1) %buffer
}

define protected amdgpu_kernel void @shows(i32 %value) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %value)
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
