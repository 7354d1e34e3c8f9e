; An image has what its entry points reach, and every variable that cannot be discarded.
; RUN: %{images} --show contents -split=kernel %s | %{exactly}=SPLIT
; RUN: %{images} --show contents %s | %{exactly}=UNSPLIT

; SPLIT:      image 0: k2
; SPLIT-NEXT:   defines: k2 called(internal) from_weak(internal)
; SPLIT-NEXT:   variables: external weak(weak_odr)
; SPLIT-NEXT: image 1: k1
; SPLIT-NEXT:   defines: k1 from_weak(internal) from_table(internal)
; SPLIT-NEXT:   variables: external weak(weak_odr) table(internal)
; SPLIT-NEXT: end

; UNSPLIT:      image 0: k1 k2
; UNSPLIT-NEXT:   defines: k1 k2 called(internal) from_weak(internal) from_table(internal) sibling(internal)
; UNSPLIT-NEXT:   variables: external weak(weak_odr) table(internal)
; UNSPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
$pair = comdat any
@external = addrspace(1) global i32 0
@weak = weak_odr addrspace(1) global ptr @from_weak
@unused = linkonce_odr addrspace(1) global i32 0
@declared = external addrspace(1) global i32
@table = internal addrspace(1) constant [2 x ptr] [ptr null, ptr @from_table]
define spir_func void @from_weak() {
  ret void
}
define spir_func void @from_table() {
  ret void
}
define linkonce_odr spir_func void @called() comdat($pair) {
  ret void
}
define linkonce_odr spir_func void @sibling() comdat($pair) {
  ret void
}
define spir_kernel void @k1() {
  %f = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 8)
  ret void
}
define spir_kernel void @k2() {
  call spir_func void @called()
  ret void
}
