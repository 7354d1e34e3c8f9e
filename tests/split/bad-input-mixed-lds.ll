; A module that LLVM's own LDS lowering gives up on is refused like any other bad input.
; RUN: %{python} %{support}/expect_refusal.py kerf %s 'absolute'
target triple = "amdgcn-amd-amdhsa"

@placed = internal addrspace(3) global i32 poison, !absolute_symbol !{i32 0, i32 1}
@unplaced = internal addrspace(3) global i32 poison

define internal void @touch() {
  store i32 1, ptr addrspace(3) @placed
  store i32 2, ptr addrspace(3) @unplaced
  ret void
}

define protected amdgpu_kernel void @kernel() {
  call void @touch()
  ret void
}
