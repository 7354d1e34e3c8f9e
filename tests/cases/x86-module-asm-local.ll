; RUN: %{split-check} %s
; REQUIRES: x86_64-host
; x86-64; main returns 0 on success. Must: Users of the local assembly symbol "seven" must be able
; to reach it.
; Peers: Generic splitter keeps the assembly in part 0 only: undefined symbol.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm ".text"
module asm "seven: movl $7, %eax; ret"

declare dso_local i32 @seven()

define i32 @user0() noinline {
  %v = call i32 @seven()
  ret i32 %v
}

define i32 @user1() noinline {
  %v = call i32 @seven()
  ret i32 %v
}

define i32 @user2() noinline {
  %v = call i32 @seven()
  ret i32 %v
}

define i32 @user3() noinline {
  %v = call i32 @seven()
  ret i32 %v
}

define i32 @main() {
  %v0 = call i32 @user0()
  %s0 = add i32 %v0, 0
  %v1 = call i32 @user1()
  %s1 = add i32 %v1, %s0
  %v2 = call i32 @user2()
  %s2 = add i32 %v2, %s1
  %v3 = call i32 @user3()
  %s3 = add i32 %v3, %s2
  %bad = icmp ne i32 %s3, 28
  %rc = zext i1 %bad to i32
  ret i32 %rc
}
