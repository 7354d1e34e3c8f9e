; A store to a small variable cannot touch a wider load, which so stays scalar. That holds for
; every linkage whose size is final, and through an alias.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact
; RUN: %{tools}/llvm-split %s -j10 -mtriple=amdgcn-amd-amdhsa -o %t.part
; RUN: ls %t.part* | xargs -I{} llvm-dis {} -o - | FileCheck %s
; RUN: rm -rf %t && kerf split %s --parts 10 -o %t && kerf verify %s %t
; CHECK: @exported = available_externally {{.*}}externally_initialized global i32 poison

target triple = "amdgcn-amd-amdhsa"

@exported = protected addrspace(1) global i32 0
@local = internal addrspace(1) global i32 0
@inline = weak_odr protected addrspace(1) global i32 0
@replaceable = weak protected addrspace(1) global i32 0
@second = protected alias i32, ptr addrspace(1) @exported

define protected amdgpu_kernel void @exported_a(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @exported
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @exported_b(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @exported
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @local_a(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @local
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @local_b(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @local
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @inline_a(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @inline
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @inline_b(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @inline
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @replaceable_a(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @replaceable
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @replaceable_b(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @replaceable
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @second_a(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @second
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @second_b(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) @second
  %row = load <16 x i32>, ptr addrspace(1) %in
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %row)
  store i32 %product, ptr addrspace(1) %out
  ret void
}
