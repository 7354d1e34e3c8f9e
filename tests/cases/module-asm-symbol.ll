; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: Define the assembly symbol "magic" exactly once.
; Peers: AMDGPU splitter (also through ld.lld) and split-by-category copy the assembly into every
; part: duplicate symbol.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

module asm ".pushsection .rodata"
module asm ".globl magic"
module asm ".protected magic"
module asm ".p2align 2"
module asm "magic: .long 1234"
module asm ".popsection"

@magic = external protected addrspace(4) constant i32

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %v = load i32, ptr addrspace(4) @magic
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
