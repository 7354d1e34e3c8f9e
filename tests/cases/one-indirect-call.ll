; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: Spread the eight kernels, each keeping the 101 VGPRs that @on_error needs; @on_error has one
; address.
; Peers: AMDGPU splitter makes one part; the generic one gives 41 VGPRs; split-by-category defines
; @handler eight times.
; Parts: 4
; Groups: 1
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@handler = protected addrspace(1) externally_initialized global ptr @on_error

define internal i32 @on_error(i32 %x) #1 {
  call void asm sideeffect "", "~{v100}"()
  %r = add i32 %x, 7
  ret i32 %r
}

define internal i32 @check(i32 %x) #1 {
  %f = load ptr, ptr addrspace(1) @handler
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k2(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k3(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k4(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k5(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k6(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k7(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @check(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
