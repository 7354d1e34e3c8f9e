; The back end turns this call into a direct one, and counts that callee alone.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(4) constant [2 x ptr] [ptr @light, ptr @heavy]

define internal void @light() noinline norecurse {
  call void asm sideeffect "", "~{v33}"()
  ret void
}

define internal void @heavy() noinline norecurse {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

define protected amdgpu_kernel void @kernel() {
  %callee = load ptr, ptr addrspace(4) @table
  call void %callee()
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
