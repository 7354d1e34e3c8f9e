; The back end removes a function that needs a feature which the processor lacks, and its callers
; then call null.
; RUN: %{compile-check} %s --mcpu gfx900 --mcpu gfx1100

target triple = "amdgcn-amd-amdhsa"

define internal void @newer(ptr %p) noinline "target-features"="+gfx11-insts" {
  store volatile i32 1, ptr %p
  ret void
}

define amdgpu_kernel void @kernel(ptr %p) {
  call void @newer(ptr %p)
  ret void
}
