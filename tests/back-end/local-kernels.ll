; A local kernel keeps its name and its linkage, wherever its address is taken.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact
; RUN: rm -rf %t && mkdir %t && %{tools}/llvm-split %s -j4 -mtriple=amdgcn-amd-amdhsa -o %t/
; RUN: ls %t/* | xargs -I{} llvm-dis {} -o - | FileCheck %s
; CHECK: define internal amdgpu_kernel void @inner(

target triple = "amdgcn-amd-amdhsa"

@kernels = protected addrspace(1) global [2 x ptr] [ptr @inner, ptr @secret]

define internal amdgpu_kernel void @inner(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define private amdgpu_kernel void @secret(ptr addrspace(1) %out) {
  store i32 2, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @launches(ptr addrspace(1) %out) {
  store ptr @inner, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
