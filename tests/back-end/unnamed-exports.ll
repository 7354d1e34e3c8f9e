; Unnamed symbols are exported under the numbers that llc gives them, local ones counted.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2

target triple = "amdgcn-amd-amdhsa"

@0 = protected addrspace(1) global i32 1

define internal i32 @1(i32 %x) noinline {
  %y = mul i32 %x, %x
  ret i32 %y
}

define protected i32 @2(i32 %x) noinline {
  %y = call i32 @1(i32 %x)
  ret i32 %y
}

define protected amdgpu_kernel void @a(i32 %x) {
  %y = call i32 @2(i32 %x)
  store i32 %y, ptr addrspace(1) @0
  ret void
}

define protected amdgpu_kernel void @b(i32 %x) {
  %y = call i32 @2(i32 %x)
  store i32 %y, ptr addrspace(1) @0
  ret void
}
