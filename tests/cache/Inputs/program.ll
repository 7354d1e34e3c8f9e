target triple = "amdgcn-amd-amdhsa"

define internal void @helper(ptr %p) noinline {
  store volatile i32 1000, ptr %p
  ret void
}

define amdgpu_kernel void @kernel(ptr %p) {
  call void @helper(ptr %p)
  store volatile i32 2000, ptr %p
  ret void
}
