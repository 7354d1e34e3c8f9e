; RUN: %{split-check} %s
; REQUIRES: x86_64-host
; x86-64; main returns 0 on success. Must: Link with ld.lld --gc-sections. Each part must list its
; own definitions in llvm.used.
; Peers: Generic splitter keeps the list in one part, so entries are collected and main returns 1.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@entry_a = internal constant i32 1, section "registry", align 4
@entry_b = internal constant i32 2, section "registry", align 4
@entry_c = internal constant i32 4, section "registry", align 4
@entry_d = internal constant i32 8, section "registry", align 4
@llvm.used = appending global [4 x ptr] [ptr @entry_a, ptr @entry_b, ptr @entry_c, ptr @entry_d], section "llvm.metadata"
@__start_registry = external hidden global i32
@__stop_registry = external hidden global i32

define i32 @count() noinline {
  %n = sub i64 ptrtoint (ptr @__stop_registry to i64), ptrtoint (ptr @__start_registry to i64)
  %r = trunc i64 %n to i32
  ret i32 %r
}

define i32 @main() {
  %v0 = call i32 @count()
  %s0 = add i32 %v0, 0
  %bad = icmp ne i32 %s0, 16
  %rc = zext i1 %bad to i32
  ret i32 %rc
}
