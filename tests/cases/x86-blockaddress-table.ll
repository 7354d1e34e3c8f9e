; RUN: %{split-check} %s
; REQUIRES: x86_64-host
; x86-64; main returns 0 on success. Must: Keep @targets in the part that defines @dispatch.
; Peers: Generic splitter is right.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@targets = internal constant [2 x ptr] [ptr blockaddress(@dispatch, %one), ptr blockaddress(@dispatch, %two)]
@choice = global i64 1

define i32 @dispatch() noinline {
  %i = load volatile i64, ptr @choice
  %p = getelementptr ptr, ptr @targets, i64 %i
  %t = load ptr, ptr %p
  indirectbr ptr %t, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @main() {
  %v0 = call i32 @dispatch()
  %s0 = add i32 %v0, 0
  %bad = icmp ne i32 %s0, 2
  %rc = zext i1 %bad to i32
  ret i32 %rc
}
