; The load must see the store, although they name the variable differently.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

@pair = protected addrspace(1) global [2 x i32] zeroinitializer
@second = protected alias i32, getelementptr (i32, ptr addrspace(1) @pair, i64 1)

define protected amdgpu_kernel void @a(ptr addrspace(1) %out, i32 %n) {
  store i32 7, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @pair, i64 1)
  store i32 %n, ptr addrspace(1) @second
  %value = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @pair, i64 1)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @b(ptr addrspace(1) %out, i32 %n) {
  store i32 7, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @pair, i64 1)
  store i32 %n, ptr addrspace(1) @second
  %value = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @pair, i64 1)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
