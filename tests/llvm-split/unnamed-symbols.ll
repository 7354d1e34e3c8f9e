; Unnamed symbols that become external get LLVM's names: functions are numbered before variables.
; RUN: llvm-split %s -j1 -mtriple=amdgcn-amd-amdhsa -o %t.llvm
; RUN: llvm-nm %t.llvm0 | FileCheck %s
; RUN: %{tools}/llvm-split %s -j1 -mtriple=amdgcn-amd-amdhsa -o %t.kerf
; RUN: llvm-nm %t.kerf0 | FileCheck %s
; CHECK: T __llvmsplit_unnamed{{$}}
; CHECK: D __llvmsplit_unnamed.1{{$}}
target triple = "amdgcn-amd-amdhsa"

@0 = internal addrspace(1) global ptr @1

define internal void @1() {
  ret void
}

define protected amdgpu_kernel void @kernel() {
  store ptr null, ptr addrspace(1) @0
  ret void
}
