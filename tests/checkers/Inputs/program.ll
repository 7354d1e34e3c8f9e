; Two kernels that share nothing, and two statics that had one name before they were linked.
target triple = "amdgcn-amd-amdhsa"

@count = internal addrspace(1) global i32 1
@count.1 = internal addrspace(1) global i32 2

define protected amdgpu_kernel void @first(i32 %n) {
  store volatile i32 %n, ptr addrspace(1) @count
  ret void
}

define protected amdgpu_kernel void @second(i32 %n) {
  store volatile i32 %n, ptr addrspace(1) @count.1
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
