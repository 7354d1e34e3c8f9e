; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; lld folds all the calls, by way of numbers that are handed on and returned. Those cross no border.
; RUN: %{link-check} %s --exact --mode buckets --mode copies --mode whole
; RUN: kerf split %s -o %t --parts 128 --strategy search
; RUN: ls %t | grep part- | count 32
; RUN: kerf split %s -o %t --parts 128
; RUN: ls %t | grep part- | count 32
; Must: Split into 128 parts (32 can be non-empty) in well under a second.
; Peers: AMDGPU splitter with -j 128 ignores its depth limit; its time doubles with each kernel (1 s
; with 18), so these 32 would take hours.
; Groups: 1
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define internal i32 @common(i32 %x) #1 {
  %r = mul i32 %x, %x
  ret i32 %r
}

define internal i32 @own0(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 0
  ret i32 %r
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %v = call i32 @own0(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own1(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 1
  ret i32 %r
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  %v = call i32 @own1(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own2(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 2
  ret i32 %r
}

define protected amdgpu_kernel void @k2(ptr addrspace(1) %out) #0 {
  %v = call i32 @own2(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own3(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 3
  ret i32 %r
}

define protected amdgpu_kernel void @k3(ptr addrspace(1) %out) #0 {
  %v = call i32 @own3(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own4(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 4
  ret i32 %r
}

define protected amdgpu_kernel void @k4(ptr addrspace(1) %out) #0 {
  %v = call i32 @own4(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own5(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 5
  ret i32 %r
}

define protected amdgpu_kernel void @k5(ptr addrspace(1) %out) #0 {
  %v = call i32 @own5(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own6(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 6
  ret i32 %r
}

define protected amdgpu_kernel void @k6(ptr addrspace(1) %out) #0 {
  %v = call i32 @own6(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own7(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 7
  ret i32 %r
}

define protected amdgpu_kernel void @k7(ptr addrspace(1) %out) #0 {
  %v = call i32 @own7(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own8(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 8
  ret i32 %r
}

define protected amdgpu_kernel void @k8(ptr addrspace(1) %out) #0 {
  %v = call i32 @own8(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own9(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 9
  ret i32 %r
}

define protected amdgpu_kernel void @k9(ptr addrspace(1) %out) #0 {
  %v = call i32 @own9(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own10(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 10
  ret i32 %r
}

define protected amdgpu_kernel void @k10(ptr addrspace(1) %out) #0 {
  %v = call i32 @own10(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own11(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 11
  ret i32 %r
}

define protected amdgpu_kernel void @k11(ptr addrspace(1) %out) #0 {
  %v = call i32 @own11(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own12(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 12
  ret i32 %r
}

define protected amdgpu_kernel void @k12(ptr addrspace(1) %out) #0 {
  %v = call i32 @own12(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own13(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 13
  ret i32 %r
}

define protected amdgpu_kernel void @k13(ptr addrspace(1) %out) #0 {
  %v = call i32 @own13(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own14(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 14
  ret i32 %r
}

define protected amdgpu_kernel void @k14(ptr addrspace(1) %out) #0 {
  %v = call i32 @own14(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own15(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 15
  ret i32 %r
}

define protected amdgpu_kernel void @k15(ptr addrspace(1) %out) #0 {
  %v = call i32 @own15(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own16(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 16
  ret i32 %r
}

define protected amdgpu_kernel void @k16(ptr addrspace(1) %out) #0 {
  %v = call i32 @own16(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own17(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 17
  ret i32 %r
}

define protected amdgpu_kernel void @k17(ptr addrspace(1) %out) #0 {
  %v = call i32 @own17(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own18(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 18
  ret i32 %r
}

define protected amdgpu_kernel void @k18(ptr addrspace(1) %out) #0 {
  %v = call i32 @own18(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own19(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 19
  ret i32 %r
}

define protected amdgpu_kernel void @k19(ptr addrspace(1) %out) #0 {
  %v = call i32 @own19(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own20(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 20
  ret i32 %r
}

define protected amdgpu_kernel void @k20(ptr addrspace(1) %out) #0 {
  %v = call i32 @own20(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own21(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 21
  ret i32 %r
}

define protected amdgpu_kernel void @k21(ptr addrspace(1) %out) #0 {
  %v = call i32 @own21(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own22(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 22
  ret i32 %r
}

define protected amdgpu_kernel void @k22(ptr addrspace(1) %out) #0 {
  %v = call i32 @own22(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own23(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 23
  ret i32 %r
}

define protected amdgpu_kernel void @k23(ptr addrspace(1) %out) #0 {
  %v = call i32 @own23(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own24(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 24
  ret i32 %r
}

define protected amdgpu_kernel void @k24(ptr addrspace(1) %out) #0 {
  %v = call i32 @own24(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own25(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 25
  ret i32 %r
}

define protected amdgpu_kernel void @k25(ptr addrspace(1) %out) #0 {
  %v = call i32 @own25(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own26(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 26
  ret i32 %r
}

define protected amdgpu_kernel void @k26(ptr addrspace(1) %out) #0 {
  %v = call i32 @own26(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own27(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 27
  ret i32 %r
}

define protected amdgpu_kernel void @k27(ptr addrspace(1) %out) #0 {
  %v = call i32 @own27(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own28(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 28
  ret i32 %r
}

define protected amdgpu_kernel void @k28(ptr addrspace(1) %out) #0 {
  %v = call i32 @own28(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own29(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 29
  ret i32 %r
}

define protected amdgpu_kernel void @k29(ptr addrspace(1) %out) #0 {
  %v = call i32 @own29(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own30(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 30
  ret i32 %r
}

define protected amdgpu_kernel void @k30(ptr addrspace(1) %out) #0 {
  %v = call i32 @own30(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal i32 @own31(i32 %x) #1 {
  %a = call i32 @common(i32 %x)
  %t0 = udiv i32 %a, %x
  %t1 = udiv i32 %t0, %x
  %t2 = udiv i32 %t1, %x
  %r = add i32 %t2, 31
  ret i32 %r
}

define protected amdgpu_kernel void @k31(ptr addrspace(1) %out) #0 {
  %v = call i32 @own31(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
