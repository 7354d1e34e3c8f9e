; A 64-bit sum discards a carry, which from gfx10 on is a write to the register `null`.
target triple = "amdgcn-amd-amdhsa"

define internal i64 @add(i64 %a, i64 %b) noinline {
  %product = mul i64 %a, %b
  %sum = add i64 %product, %a
  ret i64 %sum
}
define protected amdgpu_kernel void @first(ptr addrspace(1) %p, i64 %x) {
  %old = load i64, ptr addrspace(1) %p
  %new = call i64 @add(i64 %old, i64 %x)
  store i64 %new, ptr addrspace(1) %p
  ret void
}
