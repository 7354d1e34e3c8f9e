; RUN: %{split-check} %s
; REQUIRES: x86_64-host
; x86-64; main returns 0 on success. Must: All three constructors must run once, in order.
; Peers: Generic splitter puts a comdat key in another part than llvm.global_ctors, so a constructor
; is lost and main returns 1.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

$guard = comdat any
$guard2 = comdat any

@log = internal global i32 0
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @first, ptr null }, { i32, ptr, ptr } { i32 65535, ptr @second, ptr @guard }, { i32, ptr, ptr } { i32 65535, ptr @third, ptr @guard2 }]
@guard = linkonce_odr global i32 0, comdat
@guard2 = linkonce_odr global i32 0, comdat

define internal void @first() {
  %v = load i32, ptr @log
  %m = mul i32 %v, 10
  %s = add i32 %m, 1
  store i32 %s, ptr @log
  ret void
}

define internal void @second() comdat($guard) {
  %v = load i32, ptr @log
  %m = mul i32 %v, 10
  %s = add i32 %m, 2
  store i32 %s, ptr @log
  ret void
}

define internal void @third() comdat($guard2) {
  %v = load i32, ptr @log
  %m = mul i32 %v, 10
  %s = add i32 %m, 3
  store i32 %s, ptr @log
  ret void
}

define i32 @logged() noinline {
  %v = load i32, ptr @log
  ret i32 %v
}

define i32 @main() {
  %v0 = call i32 @logged()
  %s0 = add i32 %v0, 0
  %bad = icmp ne i32 %s0, 123
  %rc = zext i1 %bad to i32
  ret i32 %rc
}
