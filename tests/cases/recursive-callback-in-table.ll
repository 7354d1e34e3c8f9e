; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: Keep @walk: a global initializer holds its address, and its only caller is itself.
; Peers: AMDGPU splitter drops it (link: undefined hidden symbol); split-by-category defines
; @callbacks twice.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@callbacks = protected addrspace(1) global [1 x ptr] [ptr @walk]

define internal i32 @walk(i32 %x) #1 {
  %done = icmp eq i32 %x, 0
  br i1 %done, label %base, label %step
base:
  ret i32 1
step:
  %y = sub i32 %x, 1
  %z = call i32 @walk(i32 %y)
  %r = xor i32 %z, %x
  ret i32 %r
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  store i32 2, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
