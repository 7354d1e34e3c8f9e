; The kernel that the back end makes for constructors gets the LDS that they use.
; RUN: %{split-check} %s
; Floor: amdgcn.device.init 32
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }]
  [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

define internal void @construct() {
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}

define protected amdgpu_kernel void @with_lds() {
  store volatile i32 2, ptr addrspace(3) @tile
  ret void
}

define protected amdgpu_kernel void @without_lds(ptr addrspace(1) %out) {
  store i32 3, ptr addrspace(1) %out
  ret void
}
