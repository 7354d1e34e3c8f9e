source_filename = "program.hip"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@callback = protected addrspace(1) global ptr @target

; Function Attrs: noinline
define internal void @target(ptr %p) #0 {
  store volatile i32 2, ptr %p, align 4
  ret void
}

; Function Attrs: noinline
define protected void @exported(ptr %p) #0 {
  store volatile i32 3, ptr %p, align 4
  ret void
}

define protected amdgpu_kernel void @third(ptr %p) {
  call void @exported(ptr %p)
  %callee = load ptr, ptr addrspace(1) @callback, align 8
  call void %callee(ptr %p)
  ret void
}

attributes #0 = { noinline }
