; Module assembly with a macro that every part needs and a symbol that only one may define.
; RUN: %{split-check} %s
; Parts: 3
target triple = "amdgcn-amd-amdhsa"

module asm ".set DELAY, 3"
module asm ".macro PAUSE"
module asm "  s_nop DELAY"
module asm ".endm"
module asm ".pushsection .rodata"
module asm ".globl magic"
module asm ".protected magic"
module asm "magic: .long 42"
module asm ".popsection"

@magic = external protected addrspace(4) constant i32

define protected amdgpu_kernel void @first(ptr addrspace(1) %out) {
  call void asm sideeffect "PAUSE", ""()
  %value = load i32, ptr addrspace(4) @magic
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @second(ptr addrspace(1) %out) {
  call void asm sideeffect "PAUSE", ""()
  %value = load i32, ptr addrspace(4) @magic
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @third() {
  call void asm sideeffect "PAUSE", ""()
  ret void
}
