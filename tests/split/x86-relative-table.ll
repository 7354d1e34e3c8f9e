; A table of 32-bit offsets to private strings links, wherever the strings' other users are.
; REQUIRES: x86_64-host
; RUN: %{split-check} %s
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [2 x i8] c"*\00"
@offsets = private unnamed_addr constant [1 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @.str to i64), i64 ptrtoint (ptr @offsets to i64)) to i32)]
@first = global i32 0
@second = global i32 0
@distance = global i64 sub (i64 ptrtoint (ptr @second to i64), i64 ptrtoint (ptr @first to i64))

define ptr @text() {
  store i32 1, ptr @first
  ret ptr @.str
}

define void @touch_second() {
  store i32 1, ptr @second
  ret void
}

define i32 @main() {
  %distance = load volatile i64, ptr @distance
  %text = call ptr @llvm.load.relative.i32(ptr @offsets, i32 0)
  %letter = load i8, ptr %text
  %wide = zext i8 %letter to i32
  %status = sub i32 %wide, 42
  ret i32 %status
}
