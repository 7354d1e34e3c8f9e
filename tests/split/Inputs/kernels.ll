; Four kernels of different sizes. Two share a helper, and one has a variable.
target triple = "amdgcn-amd-amdhsa"

@counter = protected addrspace(1) global i32 0

define internal void @helper(ptr addrspace(1) %out) noinline {
  store volatile i32 1, ptr addrspace(1) %out
  store volatile i32 2, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @alpha(ptr addrspace(1) %out) "module-id"="b.hip" {
  call void @helper(ptr addrspace(1) %out)
  store volatile i32 3, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @beta(ptr addrspace(1) %out) "module-id"="a.hip" {
  call void @helper(ptr addrspace(1) %out)
  ret void
}

define protected amdgpu_kernel void @gamma() "module-id"="b.hip" {
  store i32 4, ptr addrspace(1) @counter
  ret void
}

define protected amdgpu_kernel void @delta() "module-id"="c.hip" {
  ret void
}
