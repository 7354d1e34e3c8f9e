; The back end exports the handle of an enqueued block, and its kernel.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

@handle = internal addrspace(1) externally_initialized constant { ptr addrspace(1), i32, i32 } zeroinitializer, section ".amdgpu.kernel.runtime.handle"
@llvm.used = appending addrspace(1) global [2 x ptr] [ptr @block, ptr addrspacecast (ptr addrspace(1) @handle to ptr)], section "llvm.metadata"

define internal amdgpu_kernel void @block() !associated !0 {
  ret void
}

define protected amdgpu_kernel void @a(ptr %p) {
  store ptr addrspace(1) @handle, ptr %p
  ret void
}

define protected amdgpu_kernel void @b(ptr %p) {
  store ptr addrspace(1) @handle, ptr %p
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

!0 = !{ptr addrspace(1) @handle}
