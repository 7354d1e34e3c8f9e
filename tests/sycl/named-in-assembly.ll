; A local that assembly may name keeps its number.
; RUN: rm -rf %t && mkdir %t && kerf sycl -split=kernel -S %s -o %t/out.table
; RUN: FileCheck %s < %t/out_0.ll
; CHECK: @table.1 = internal

target triple = "amdgcn-amd-amdhsa"

@table.1 = internal addrspace(1) global i32 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @table.1], section "llvm.metadata"

define amdgpu_kernel void @kernel() {
  call void asm sideeffect "s_add_u32 s0, s0, table.1@rel32@lo+4", ""()
  ret void
}
