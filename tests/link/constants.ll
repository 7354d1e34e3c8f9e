; Kernels that share only constants, exported variables and small functions are optimized apart.
; @table has one address, and is defined once. @folded is needed by no code in the end.
; RUN: %{link-check} %s --exact | FileCheck %s --check-prefix=GROUPS
; GROUPS: stand-ins: 2 groups, 2 kernels, 0 with other code, 0 with other figures, code 1.0000x
; RUN: %{link-check} %s --exact --flag=-plugin-opt=-amdgpu-internalize-symbols
; RUN: rm -rf %t && mkdir %t && %{optimize} %s -o %t/out
; RUN: llvm-nm %t/out | FileCheck %s --implicit-check-not=table --implicit-check-not=folded \
; RUN:   --implicit-check-not=twice
; CHECK: B counter
; CHECK: r name{{$}}
; CHECK: r table.7{{$}}
target triple = "amdgcn-amd-amdhsa"

@table.7 = internal addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 5]
@folded = internal addrspace(4) constant [2 x i32] [i32 8, i32 13]
@counter = protected addrspace(1) global i32 0
@name = internal addrspace(4) constant [2 x i8] c"k\00"
@pointer = protected addrspace(1) global ptr addrspace(4) @name
@kernels = internal addrspace(1) global [2 x ptr] [ptr @a, ptr @b]
@llvm.compiler.used = appending addrspace(1) global [2 x ptr]
  [ptr addrspacecast (ptr addrspace(1) @kernels to ptr),
   ptr addrspacecast (ptr addrspace(1) @pointer to ptr)], section "llvm.metadata"

define internal i32 @twice(i32 %i) {
  %p = getelementptr i32, ptr addrspace(4) @table.7, i32 %i
  %x = load i32, ptr addrspace(4) %p
  %y = load i32, ptr addrspace(4) @folded
  %sum = add i32 %x, %y
  ret i32 %sum
}

define protected amdgpu_kernel void @a(i32 %i) {
  %v = call i32 @twice(i32 %i)
  store i32 %v, ptr addrspace(1) @counter
  ret void
}

define protected amdgpu_kernel void @b(i32 %i) {
  %v = call i32 @twice(i32 %i)
  %old = atomicrmw add ptr addrspace(1) @counter, i32 %v monotonic
  ret void
}
