; RUN: %{split-check} %s
; REQUIRES: x86_64-host
; x86-64; main returns 0 on success. Must: Compile without -data-sections. Keep both ends of an
; address difference with its user.
; Peers: Generic splitter separates them and llc fails.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@base = internal constant i32 1
@next = internal constant i32 2
@third = internal constant i32 3
@delta = global [2 x i64] [i64 sub (i64 ptrtoint (ptr @next to i64), i64 ptrtoint (ptr @base to i64)), i64 sub (i64 ptrtoint (ptr @base to i64), i64 ptrtoint (ptr @third to i64))]

define i32 @follow() noinline {
  %d = load i64, ptr @delta
  %p = getelementptr i8, ptr @base, i64 %d
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define i32 @main() {
  %v0 = call i32 @follow()
  %s0 = add i32 %v0, 0
  %bad = icmp ne i32 %s0, 2
  %rc = zext i1 %bad to i32
  ret i32 %rc
}
