; A cycle is one unit. Its figures are llc's wherever it is entered, and whether an indirect call is
; inside it or below it. An indirect call also costs @heavy, which is no target.
; RUN: %{compile-check} %s --mcpu gfx90a --mcpu gfx1100
; RUN: %{compile-check} %s -O0
; Floor: at_pong 41
; Floor: at_ping 41
; Floor: at_above 41

target triple = "amdgcn-amd-amdhsa"

define internal void @even(ptr %p) noinline {
  call void asm sideeffect "", "~{v50}"()
  call void @odd(ptr %p)
  call void @leaf(ptr %p)
  ret void
}

define internal void @odd(ptr %p) noinline {
  call void asm sideeffect "", "~{v70},~{s60}"()
  call void @even(ptr %p)
  store volatile i32 1, ptr %p
  ret void
}

define internal void @leaf(ptr %p) noinline norecurse {
  %buffer = alloca [20 x i32], addrspace(5)
  store volatile ptr addrspace(5) %buffer, ptr %p
  call void asm sideeffect "", "~{v41}"()
  ret void
}

define internal void @ping(ptr %p) noinline {
  call void %p(ptr %p)
  call void @pong(ptr %p)
  ret void
}

define internal void @pong(ptr %p) noinline {
  call void @ping(ptr %p)
  ret void
}

define hidden void @above(ptr %p) noinline {
  call void @dispatch(ptr %p)
  call void @above(ptr %p)
  ret void
}

define internal void @dispatch(ptr %p) noinline {
  call void %p(ptr %p)
  ret void
}

define internal void @heavy() noinline norecurse {
  call void asm sideeffect "", "~{v110},~{s80}"()
  ret void
}

define internal void @dead() noinline {
  call void asm sideeffect "", "~{v120}"()
  ret void
}

define amdgpu_kernel void @at_odd(ptr %p) {
  call void @odd(ptr %p)
  ret void
}

define amdgpu_kernel void @at_even(ptr %p) {
  call void @even(ptr %p)
  ret void
}

define amdgpu_kernel void @at_pong(ptr %p) {
  call void @pong(ptr %p)
  ret void
}

define amdgpu_kernel void @at_ping(ptr %p) {
  call void @ping(ptr %p)
  ret void
}

define amdgpu_kernel void @at_above(ptr %p) {
  call void @above(ptr %p)
  ret void
}

define amdgpu_kernel void @at_heavy() {
  call void @heavy()
  ret void
}
