@counter = external protected addrspace(1) global i32
@tile = internal addrspace(3) global [64 x i32] poison

declare hidden i32 @helper(i32)

define protected amdgpu_kernel void @kernel(ptr addrspace(1) %p, i32 %i) {
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store volatile i32 %i, ptr addrspace(3) %slot
  %n = load i32, ptr addrspace(1) @counter
  %x = call i32 @helper(i32 %n)
  store i32 %x, ptr addrspace(1) %p
  ret void
}
