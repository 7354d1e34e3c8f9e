; RUN: %{split-check} %s
; REQUIRES: x86_64-host
; x86-64; main returns 0 on success. Must: Keep the ifunc with its resolver; other parts declare it
; as a function.
; Peers: Generic splitter makes invalid IR (resolver is a declaration), with or without -preserve-
; locals.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@pick = ifunc i32 (), ptr @resolve

define internal i32 @fast() noinline {
  ret i32 7
}

define internal ptr @resolve() {
  ret ptr @fast
}

define i32 @user_a() noinline {
  %v = call i32 @pick()
  ret i32 %v
}

define i32 @user_b() noinline {
  %v = call i32 @pick()
  ret i32 %v
}

define i32 @main() {
  %v0 = call i32 @user_a()
  %s0 = add i32 %v0, 0
  %v1 = call i32 @user_b()
  %s1 = add i32 %v1, %s0
  %bad = icmp ne i32 %s1, 14
  %rc = zext i1 %bad to i32
  ret i32 %rc
}
