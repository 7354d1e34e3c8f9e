; The back end expands variadic calls before it lowers LDS, which decides the order of a frame.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

@lds = internal addrspace(3) global [8 x i8] poison

define internal void @touches() noinline {
  store volatile i8 1, ptr addrspace(3) @lds
  ret void
}

define protected void @variadic(ptr %p, ...) noinline {
  ret void
}

define protected amdgpu_kernel void @kernel(ptr %p) {
  %room = alloca [40 x i32], addrspace(5)
  call void (ptr, ...) @variadic(ptr %p, i32 1, ptr %p, i64 3)
  store volatile ptr addrspace(5) %room, ptr %p
  call void @touches()
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
