source_filename = "program.hip"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@count = protected addrspace(1) global i32 0

; Function Attrs: noinline
define internal void @_Z4leafPi(ptr %p) #0 {
  store volatile i32 1, ptr %p, align 4
  ret void
}

define protected amdgpu_kernel void @first(ptr %p) {
  call void @_Z4leafPi(ptr %p)
  store volatile i32 4, ptr addrspace(1) @count, align 4
  store volatile i32 5, ptr %p, align 4
  store volatile i32 6, ptr %p, align 4
  ret void
}

attributes #0 = { noinline }
