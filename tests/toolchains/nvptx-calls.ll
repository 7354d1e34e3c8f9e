; What cuda-cub lacks: kernels of different parts share a callee, a private string (whose name is
; not valid in PTX), a shared variable and a function table.
; REQUIRES: cuda
; RUN: %{nvptx-check} %s 4 | FileCheck %s
; CHECK: {{^}}4 kernels keep their resources
; RUN: %{nvptx-check} %s compile
target triple = "nvptx64-nvidia-cuda"

@.str = private unnamed_addr addrspace(1) constant [6 x i8] c"kerf\0A\00"
@tile = internal addrspace(3) global [64 x i32] undef, align 4
@launches = internal addrspace(1) global i32 0
@table = internal addrspace(1) global [2 x ptr] [ptr @twice, ptr @square]

declare i32 @vprintf(ptr, ptr)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define internal i32 @twice(i32 %x) noinline {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @square(i32 %x) noinline {
  %r = mul i32 %x, %x
  ret i32 %r
}

; Its buffer gives each caller a stack.
define i32 @exported(i32 %x) noinline {
  %buffer = alloca [32 x i32]
  %slot = getelementptr i32, ptr %buffer, i32 %x
  store volatile i32 %x, ptr %slot
  %r = load volatile i32, ptr %buffer
  ret i32 %r
}

define internal i32 @exchange(i32 %x) noinline {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store i32 %x, ptr addrspace(3) %slot
  %r = load volatile i32, ptr addrspace(3) @tile
  ret i32 %r
}

define ptx_kernel void @calls(ptr addrspace(1) %out, i32 %x) {
  %a = call i32 @exported(i32 %x)
  %b = call i32 @exchange(i32 %a)
  store i32 %b, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @prints(i32 %x) {
  %a = call i32 @exported(i32 %x)
  %old = atomicrmw add ptr addrspace(1) @launches, i32 %a monotonic
  %n = call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @.str to ptr), ptr null)
  ret void
}

define ptx_kernel void @shares(ptr addrspace(1) %out, i32 %x) {
  %a = call i32 @exchange(i32 %x)
  %old = atomicrmw add ptr addrspace(1) @launches, i32 %a monotonic
  %slot = getelementptr i8, ptr addrspace(1) @.str, i32 %old
  %letter = load i8, ptr addrspace(1) %slot
  store i8 %letter, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @dispatches(ptr addrspace(1) %out, i32 %x) {
  %slot = getelementptr ptr, ptr addrspace(1) @table, i32 %x
  %f = load ptr, ptr addrspace(1) %slot
  %a = call i32 %f(i32 %x)
  store i32 %a, ptr addrspace(1) %out
  ret void
}
