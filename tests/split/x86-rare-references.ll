; References that are not operands of a call or a load still reach their targets across parts.
; REQUIRES: x86_64-host
; RUN: %{split-check} %s
target triple = "x86_64-unknown-linux-gnu"

@hidden_away = internal global i32 40
@relative = internal constant i32 trunc (i64 sub (
  i64 ptrtoint (ptr dso_local_equivalent @two to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@unchecked = internal constant ptr no_cfi @two
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] zeroinitializer

define internal i32 @two() noinline {
  ret i32 2
}

define internal void @prefixed() prefix i32 trunc (i64 sub (
    i64 ptrtoint (ptr @hidden_away to i64), i64 ptrtoint (ptr @prefixed to i64)) to i32) {
  ret void
}

define i32 @through_relative() noinline {
  %function = call ptr @llvm.load.relative.i32(ptr @relative, i32 0)
  %value = call i32 %function()
  ret i32 %value
}

define i32 @through_prefix() noinline {
  %address = call ptr @llvm.load.relative.i32(ptr @prefixed, i32 -4)
  %value = load i32, ptr %address
  ret i32 %value
}

define i32 @main() {
  %function = load volatile ptr, ptr @unchecked
  %ignored = call i32 %function()
  %left = call i32 @through_relative()
  %right = call i32 @through_prefix()
  %sum = add i32 %left, %right
  %status = sub i32 %sum, 42
  ret i32 %status
}

!llvm.module.flags = !{!0}
!0 = !{i32 5, !"CG Profile", !{!{ptr @main, ptr @through_prefix, i64 1}, !{ptr @main, ptr @two, i64 2}}}
