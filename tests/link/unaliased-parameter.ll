; A large group calls a shared callee through a relay. Inlining that leaves its name in the scopes
; of a `noalias` parameter, which must not pass for a call that is left.
; RUN: %{link-check} %s --exact --mode stand-ins --groups 3
target triple = "amdgcn-amd-amdhsa"

@pointer = protected addrspace(1) global ptr @target

define internal void @shared(ptr addrspace(1) noalias %p, i32 %n) noinline {
  store volatile i32 %n, ptr addrspace(1) %p
  ret void
}

define internal void @target(ptr addrspace(1) %p) {
  %next = load ptr, ptr addrspace(1) %p
  call void %next(ptr addrspace(1) null)
  store volatile i32 1, ptr addrspace(1) %p
  ret void
}

define protected amdgpu_kernel void @first(ptr addrspace(1) %p, i32 %n) {
  call void @shared(ptr addrspace(1) %p, i32 %n)
  %function = load ptr, ptr addrspace(1) @pointer
  call void %function(ptr addrspace(1) %p)
  ret void
}

define protected amdgpu_kernel void @second(ptr addrspace(1) %p, i32 %n) {
  call void @shared(ptr addrspace(1) %p, i32 %n)
  ret void
}
