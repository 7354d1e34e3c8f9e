; Calls, recursion, a table, strings and shared memory cross between units, and the bytes depend on
; neither the cache nor the workers.
; REQUIRES: cuda
; RUN: %{nvptx-check} %s compile
; RUN: rm -rf %t && mkdir %t
; DEFINE: %{compile} = env KERF_BUCKET_SIZE=1 KERF_CACHE_DIR=%t/cache kerf compile --mcpu sm_80
; RUN: %{compile} %s -j1 --no-cache -o %t/cold
; RUN: %{compile} %s -j3 -o %t/first
; RUN: cmp %t/cold %t/first
; RUN: sed 's/i32 41/i32 42/' %s > %t/edited.ll
; RUN: %{compile} %t/edited.ll -j1 --no-cache -o %t/cold
; RUN: %{compile} %t/edited.ll -o %t/warm --stats - | FileCheck %s
; RUN: cmp %t/cold %t/warm
; CHECK: "misses": 1,
;
; Another input with the same PTX needs no ptxas. The script stands for one that may run only once.
; RUN: printf '#!/bin/sh\nmkdir "%t/ran" && exec ptxas "$@"\n' > %t/once && chmod +x %t/once
; RUN: env KERF_PTXAS=%t/once %{compile} %s -o %t/once.cubin
; RUN: opt %s -o %t/same.bc
; RUN: env KERF_PTXAS=%t/once %{compile} %t/same.bc -o %t/again.cubin
; RUN: cmp %t/once.cubin %t/again.cubin
;
; RUN: sed 's/"membar.gl;"/"nonsense;"/' %s > %t/bad.ll
; RUN: not kerf compile %t/bad.ll --mcpu sm_80 -o %t/bad 2>&1 | FileCheck %s --check-prefix=BAD
; BAD: error: {{.*}}in function 'twice': {{.*}}ptxas
; RUN: sed 's/@vprintf/@missing/' %s > %t/bad.ll
; RUN: not kerf compile %t/bad.ll --mcpu sm_80 -o %t/bad 2>&1 | grep "extern function 'missing'"

target triple = "nvptx64-nvidia-cuda"

@.str.3 = private unnamed_addr constant [6 x i8] c"hello\00"
@table = internal addrspace(1) global [2 x ptr] [ptr @twice, ptr @factorial]
@limit = addrspace(4) externally_initialized global i32 9
@both = internal addrspace(3) global [64 x i32] undef
@own = internal addrspace(3) global [16 x i32] undef
@dynamic = external addrspace(3) global [0 x i32]

declare i32 @vprintf(ptr, ptr)

define internal i32 @twice(i32 %x) noinline {
  call void asm sideeffect "membar.gl;", ""()
  store volatile i32 41, ptr addrspace(3) @both
  %y = shl i32 %x, 1
  ret i32 %y
}

define linkonce_odr i32 @factorial(i32 %x) noinline {
  %done = icmp eq i32 %x, 0
  br i1 %done, label %base, label %step
base:
  ret i32 1
step:
  %less = sub i32 %x, 1
  %rest = call i32 @factorial(i32 %less)
  %y = mul i32 %x, %rest
  ret i32 %y
}

define ptx_kernel void @direct(ptr %p, i32 %x) {
  %y = call i32 @twice(i32 %x)
  store volatile i32 %y, ptr addrspace(3) @both
  store volatile i32 %y, ptr addrspace(3) @own
  store volatile i32 %y, ptr addrspace(3) @dynamic
  call i32 @vprintf(ptr @.str.3, ptr null)
  ret void
}

define ptx_kernel void @indirect(ptr %p, i32 %x) {
  %slot = getelementptr ptr, ptr addrspace(1) @table, i32 %x
  %target = load ptr, ptr addrspace(1) %slot
  %limit = load i32, ptr addrspace(4) @limit
  %y = call i32 %target(i32 %limit)
  store i32 %y, ptr %p
  ret void
}
