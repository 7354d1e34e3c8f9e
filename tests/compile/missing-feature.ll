; The back end removes a function that needs a feature which the processor lacks, and its callers
; then call null.
; RUN: %{compile-check} %s --mcpu gfx1100
; Its callers must see the removal, so the callee's unit is followed by a part that has both.
; RUN: %{compile-check} %s --mcpu gfx900 --pieces 2
; RUN: env KERF_BUCKET_SIZE=1 kerf compile %s --mcpu gfx900 -o %t.so 2>&1 | FileCheck %s

; CHECK: kerf: note: compiling {{.*}} with copies of its callees, because the back end removed a function

target triple = "amdgcn-amd-amdhsa"

define internal void @newer(ptr %p) noinline "target-features"="+gfx11-insts" {
  store volatile i32 1, ptr %p
  ret void
}

define amdgpu_kernel void @kernel(ptr %p) {
  call void @newer(ptr %p)
  ret void
}
