; REQUIRES: cuda
; Groups work for NVPTX too: shared memory that is only written goes, and a variable stays one.
; RUN: rm -rf %t && mkdir %t
; RUN: env KERF_BUCKET_SIZE=1 kerf compile %s --mcpu sm_80 --optimize groups --no-cache --stats - \
; RUN:   -o %t/out | grep '"optimizes": true' | count 3
; RUN: llvm-nm %t/out | FileCheck %s --implicit-check-not=unread --implicit-check-not=counter
; CHECK: T a
; CHECK: T b
; CHECK: counter
target triple = "nvptx64-nvidia-cuda"

@unread = internal addrspace(3) global [4096 x i32] poison
@counter = addrspace(1) global i32 0

define internal void @count() {
  %old = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  ret void
}

define ptx_kernel void @a(i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @unread, i32 %i
  store i32 1, ptr addrspace(3) %p
  call void @count()
  ret void
}

define ptx_kernel void @b() {
  call void @count()
  ret void
}
