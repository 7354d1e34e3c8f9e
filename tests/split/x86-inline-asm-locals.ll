; Inline assembly finds a local variable and a local function by name, wherever their other users go.
; REQUIRES: x86_64-host
; RUN: %{split-check} %s
target triple = "x86_64-unknown-linux-gnu"

@count = internal global i32 40
@llvm.compiler.used = appending global [2 x ptr] [ptr @count, ptr @bump], section "llvm.metadata"

define internal void @bump() noinline {
  %old = atomicrmw add ptr @count, i32 1 monotonic
  ret void
}

define i32 @read() noinline {
  %value = call i32 asm sideeffect "movl count(%rip), $0", "=r"()
  ret i32 %value
}

define ptr @address() noinline {
  %function = call ptr asm "leaq bump(%rip), $0", "=r"()
  ret ptr %function
}

define i32 @main() {
  call void @bump()
  %function = call ptr @address()
  call void %function()
  %value = call i32 @read()
  %status = sub i32 %value, 42
  ret i32 %status
}
