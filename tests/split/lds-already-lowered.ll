; LDS that is already lowered keeps its addresses, and each part that indexes the offset table has
; all its rows.
; RUN: opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=table -S %s -o %t.ll
; RUN: %{split-check} %t.ll
; RUN: kerf split %t.ll --parts 3 -S -o %t
; RUN: FileCheck %s < %t/part-0.ll
; RUN: FileCheck %s < %t/part-1.ll
; RUN: FileCheck %s < %t/part-2.ll

; CHECK-DAG: @llvm.amdgcn.lds.offset.table = internal {{.*}}constant [3 x [2 x i32]]
; CHECK-DAG: @llvm.amdgcn.kernel.{{.*}}.lds = internal addrspace(3) global {{.*}}!absolute_symbol
; CHECK-DAG: define {{.*}}amdgpu_kernel {{.*}}!llvm.amdgcn.lds.kernel.id
target triple = "amdgcn-amd-amdhsa"

@small = internal addrspace(3) global [8 x i32] poison
@large = internal addrspace(3) global [64 x i32] poison

define internal void @use_small() noinline {
  store volatile i32 1, ptr addrspace(3) @small
  ret void
}

define internal void @use_large() noinline {
  store volatile i32 2, ptr addrspace(3) @large
  ret void
}

define protected amdgpu_kernel void @first() {
  call void @use_small()
  ret void
}

define protected amdgpu_kernel void @second() {
  call void @use_large()
  ret void
}

define protected amdgpu_kernel void @both() {
  call void @use_small()
  call void @use_large()
  ret void
}
