; Which call of a cycle is left out of the scratch depends on where the back end enters the cycle.
; Each kernel must keep the 400 bytes that it reaches.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact
; RUN: rm -rf %t && kerf split %s --by kernel -o %t && kerf verify %s %t
; RUN: llc -mcpu=gfx90a %t/part-1.bc -o - | FileCheck %s
; RUN: %{tools}/llvm-split %s -j3 -mtriple=amdgcn-amd-amdhsa -o %t/drop-in
; RUN: ls %t/drop-in* | xargs -I{} llc -mcpu=gfx90a {} -o - | FileCheck %s
; CHECK: .name: at_second
; CHECK-NEXT: .private_segment_fixed_size: 4{{[0-9][0-9]}}

target triple = "amdgcn-amd-amdhsa"

define internal void @first(i1 %again) noinline norecurse {
  br i1 %again, label %onward, label %leaf
onward:
  call void @second(i1 false)
  ret void
leaf:
  call void @frame()
  ret void
}

define internal void @second(i1 %again) noinline norecurse {
  br i1 %again, label %onward, label %done
onward:
  call void @first(i1 false)
  br label %done
done:
  ret void
}

define internal void @frame() noinline norecurse {
  %room = alloca [400 x i8], addrspace(5)
  store volatile i8 1, ptr addrspace(5) %room
  ret void
}

define protected amdgpu_kernel void @at_first(i1 %again) norecurse {
  call void @first(i1 %again)
  ret void
}

define protected amdgpu_kernel void @at_second(i1 %again) norecurse {
  call void @second(i1 %again)
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
