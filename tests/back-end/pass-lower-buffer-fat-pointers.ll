; The back end replaces each function that takes a buffer pointer, and its declarations too.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

define internal i32 @read(ptr addrspace(7) %p) noinline {
  %value = load volatile i32, ptr addrspace(7) %p
  ret i32 %value
}

define protected amdgpu_kernel void @a(ptr addrspace(8) %buffer, ptr addrspace(1) %out) {
  %p = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %value = call i32 @read(ptr addrspace(7) %p)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @b(ptr addrspace(8) %buffer, ptr addrspace(1) %out) {
  %p = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %value = call i32 @read(ptr addrspace(7) %p)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
