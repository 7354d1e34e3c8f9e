; The back end deletes a function that the processor cannot run, and its address becomes null.
; RUN: %{split-check} %s
; RUN: %{link-check} %s --exact --mode buckets --mode copies

target triple = "amdgcn-amd-amdhsa"

define internal void @newer(ptr %p) noinline "target-features"="+gfx11-insts" {
  store volatile i32 1, ptr %p
  ret void
}

define protected amdgpu_kernel void @a(ptr %p) {
  store ptr @newer, ptr %p
  ret void
}

define protected amdgpu_kernel void @b(ptr %p) {
  store ptr @newer, ptr %p
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
