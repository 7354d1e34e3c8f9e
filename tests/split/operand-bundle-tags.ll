; Bitcode lists every operand bundle tag that its context knows, and a worker learns them from the
; bodies that it happens to read. Each part must list them all, in one order.
; RUN: kerf split %s --by kernel -j1 -o %t.one
; RUN: kerf split %s --by kernel -j3 -o %t.three
; RUN: diff -r %t.one %t.three
; RUN: llvm-bcanalyzer --dump %t.three/part-0.bc | FileCheck %s
; CHECK:      <OPERAND_BUNDLE_TAG op0=97 op1=97/>
; CHECK-NEXT: <OPERAND_BUNDLE_TAG op0=122 op1=122/>

target triple = "amdgcn-amd-amdhsa"

declare void @elsewhere()

define amdgpu_kernel void @first() {
  call void @elsewhere() ["zz"()]
  ret void
}

define amdgpu_kernel void @second() {
  call void @elsewhere() ["aa"()]
  ret void
}
