; A module with no functions gives one copy with an AMDGPU triple.
; RUN: rm -rf %t && mkdir %t && %{tools}/llvm-split %s -j3 -mtriple=amdgcn-amd-amdhsa -o %t/p
; RUN: ls -A %t | xargs | grep -x p0
; RUN: llvm-nm %t/p0 | grep 'D lonely'
target triple = "amdgcn-amd-amdhsa"

@lonely = addrspace(1) global i32 1
