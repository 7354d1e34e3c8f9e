; A mutable variable in several images draws a warning. A constant, work-group memory, and a variable
; in one image do not.
; RUN: kerf split %s --by kernel -o %t 2>&1 >/dev/null | FileCheck %s --implicit-check-not=quiet
; RUN: kerf split %s --by source -o %t 2>&1 >/dev/null | count 0
; CHECK: warning: {{.*}}images-mutable-variable.ll: {{.*}}shared_state
target triple = "spir64-unknown-unknown"

@shared_state = addrspace(1) global i32 0
@quiet_constant = addrspace(1) constant i32 1
@quiet_tile = internal addrspace(3) global i32 poison
@quiet_own = addrspace(1) global i32 2

define spir_kernel void @first() "module-id"="a" {
  %value = load i32, ptr addrspace(1) @quiet_constant
  store i32 %value, ptr addrspace(1) @shared_state
  store i32 %value, ptr addrspace(3) @quiet_tile
  store i32 %value, ptr addrspace(1) @quiet_own
  ret void
}

define spir_kernel void @second() "module-id"="a" {
  %value = load i32, ptr addrspace(1) @quiet_constant
  store i32 %value, ptr addrspace(1) @shared_state
  store i32 %value, ptr addrspace(3) @quiet_tile
  ret void
}
