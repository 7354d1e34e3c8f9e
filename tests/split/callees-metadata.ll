; A kernel has the registers and scratch of every function that its !callees list names.
; RUN: %{split-check} %s
; Floor: to_heavy 101
; Floor: to_light 32
target triple = "amdgcn-amd-amdhsa"

@ops = protected addrspace(1) global [2 x ptr] [ptr @heavy, ptr @light]

define internal void @heavy(i32 %x) noinline {
  %buffer = alloca [64 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %buffer, i32 %x
  store volatile i32 %x, ptr addrspace(5) %slot
  call void asm sideeffect "", "~{v100}"()
  ret void
}

define internal void @light(i32 %x) noinline {
  ret void
}

define protected amdgpu_kernel void @to_heavy(ptr %f) {
  call void %f(i32 1), !callees !{ptr @heavy, ptr @light}
  ret void
}

define protected amdgpu_kernel void @to_light(ptr %f) {
  call void %f(i32 2), !callees !{ptr @light}
  ret void
}

define protected amdgpu_kernel void @plain(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
