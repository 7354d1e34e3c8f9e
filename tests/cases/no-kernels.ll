; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: Keep @f0, @f1 and @version: a module need not have kernels.
; Peers: split-by-category writes nothing and exits 0. The other splitters are right.
; Groups: 1
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define internal i32 @leaf(i32 %x) #1 {
  %r = mul i32 %x, %x
  ret i32 %r
}

define protected i32 @f0(i32 %x) #1 {
  %r = call i32 @leaf(i32 %x)
  ret i32 %r
}

define protected i32 @f1(i32 %x) #1 {
  %r = call i32 @leaf(i32 %x)
  ret i32 %r
}

@version = protected addrspace(1) constant i32 3

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
