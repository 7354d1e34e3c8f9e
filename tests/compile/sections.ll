; Sections, alignments, pointers in data, constructors and an internal kernel are as llc has them.
; RUN: %{compile-check} %s --mcpu gfx900 --mcpu gfx1200

target triple = "amdgcn-amd-amdhsa"

@.str.7 = private unnamed_addr addrspace(4) constant [4 x i8] c"one\00"
@.str.12 = private unnamed_addr addrspace(4) constant [4 x i8] c"two\00"
@names = protected addrspace(1) global [2 x ptr addrspace(4)] [
  ptr addrspace(4) @.str.12, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @.str.7, i64 1)]
@placed = addrspace(1) global i32 3, section "settings", align 4096
@zeros = internal addrspace(1) global [100 x i32] zeroinitializer
@shared = common addrspace(1) global i32 0
@llvm.used = appending addrspace(1) global [2 x ptr] [ptr @kept, ptr @hidden_kernel], section "llvm.metadata"
@llvm.global_ctors = appending addrspace(1) global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @late, ptr null }, { i32, ptr, ptr } { i32 101, ptr @early, ptr null }]
@llvm.global_dtors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr null }]

define internal void @kept() {
  ret void
}

define internal void @early() section ".text.startup" {
  store volatile i32 1, ptr addrspace(1) @zeros
  ret void
}

define private void @late() section "cold" {
  store volatile i32 2, ptr addrspace(1) @shared
  ret void
}

define internal amdgpu_kernel void @hidden_kernel(ptr %p) {
  store volatile ptr addrspace(4) @.str.12, ptr %p
  ret void
}

define amdgpu_kernel void @kernel(ptr %p) {
  store volatile ptr addrspace(4) @.str.12, ptr %p
  store volatile ptr addrspace(4) @.str.7, ptr %p
  store volatile i32 1, ptr addrspace(1) @placed
  ret void
}
