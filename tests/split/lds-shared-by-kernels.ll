; Kernels that share LDS variables directly, with no callee between, keep their sizes.
; RUN: %{split-check} %s
; Parts: 3
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [33 x i8] poison, align 1
@wide = protected addrspace(3) global [4 x i64] poison, align 16
@dynamic = external addrspace(3) global [0 x i32], align 64

define protected amdgpu_kernel void @first() {
  store volatile i8 1, ptr addrspace(3) @tile
  store volatile i32 1, ptr addrspace(3) @dynamic
  ret void
}

define protected amdgpu_kernel void @second() {
  store volatile i8 2, ptr addrspace(3) @tile
  store volatile i64 2, ptr addrspace(3) @wide
  ret void
}

define protected amdgpu_kernel void @third() {
  store volatile i64 3, ptr addrspace(3) @wide
  ret void
}
