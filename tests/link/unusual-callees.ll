; A function that ends by calling a weak one needs no frame, even if it sees only a stand-in.
; RUN: %{link-check} %s --exact --mode whole | grep '0 with other code'
; No stand-in can be called with any number of arguments, so such a callee stays with its callers.
; RUN: sed 's/^;VARIADIC//' %s > %t.ll && %{link-check} %t.ll --exact --mode whole
target triple = "amdgcn-amd-amdhsa"

@llvm.used = appending addrspace(1) global [1 x ptr] [ptr @replaceable], section "llvm.metadata"

define weak void @replaceable(ptr %p) noinline {
  store volatile i32 1, ptr %p
  ret void
}

define internal void @relay(ptr %p) noinline {
  tail call void @replaceable(ptr %p)
  ret void
}

;VARIADIC define weak void @variadic(ptr %p, ...) noinline { ret void }

define protected amdgpu_kernel void @first(ptr %p) {
  call void @relay(ptr %p)
;VARIADIC call void (ptr, ...) @variadic(ptr %p, i32 1, double 2.0)
  ret void
}

define protected amdgpu_kernel void @second(ptr %p) {
  call void @relay(ptr %p)
  ret void
}
