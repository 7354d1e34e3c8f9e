; The back end folds a constant however it is read: by memcpy, through a table of addresses, at any
; offset if it is all zeros, and at a known offset of a large one.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact
; RUN: rm -rf %t && kerf split %s --parts 5 -S -o %t && kerf verify %s %t
; RUN: cat %t/*.ll | grep '^@large = .*i32 7' | count 2

target triple = "amdgcn-amd-amdhsa"

@text = internal unnamed_addr addrspace(4) constant [16 x i8] c"fifteen letters\00"
@number = internal addrspace(4) constant i32 42
@table = internal addrspace(4) constant [2 x ptr addrspace(4)] [ptr addrspace(4) @text, ptr addrspace(4) @number]
@zeros = protected addrspace(4) constant [100000 x i32] zeroinitializer
@large = protected addrspace(4) constant { i32, [5000 x i8] } { i32 7, [5000 x i8] zeroinitializer }

define protected amdgpu_kernel void @copies(ptr addrspace(1) %out) {
  call void @llvm.memcpy.p1.p4.i64(ptr addrspace(1) align 4 %out, ptr addrspace(4) @text, i64 16, i1 false)
  ret void
}

define protected amdgpu_kernel void @follows(ptr addrspace(1) %out) {
  %slot = getelementptr ptr addrspace(4), ptr addrspace(4) @table, i64 1
  %address = load ptr addrspace(4), ptr addrspace(4) %slot
  %value = load i32, ptr addrspace(4) %address
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @indexes(ptr addrspace(1) %out, i32 %n) {
  %slot = getelementptr i32, ptr addrspace(4) @zeros, i32 %n
  %value = load i32, ptr addrspace(4) %slot
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @reads_large(ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(4) @large
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @indexes_large(ptr addrspace(1) %out, i32 %n) {
  %slot = getelementptr i32, ptr addrspace(4) @large, i32 %n
  %value = load i32, ptr addrspace(4) %slot
  store i32 %value, ptr addrspace(1) %out
  ret void
}
