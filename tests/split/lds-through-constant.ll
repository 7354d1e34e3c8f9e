; LDS that a callee reaches only through a constant expression is laid out as it is unsplit.
; RUN: %{split-check} %s
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison
@dynamic = external addrspace(3) global [0 x i32], align 16

define internal void @touch() noinline {
  store volatile i32 1, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 8)
  ret void
}

define protected void @touch_dynamic() noinline {
  store volatile i32 1, ptr addrspacecast (ptr addrspace(3) @dynamic to ptr)
  ret void
}

define protected amdgpu_kernel void @first() {
  call void @touch()
  ret void
}

define protected amdgpu_kernel void @second() {
  call void @touch()
  call void @touch_dynamic()
  ret void
}

define protected amdgpu_kernel void @third() {
  call void @touch_dynamic()
  ret void
}
