target triple = "spir64-unknown-unknown"
define spir_kernel void @k1() {
  ret void
}
define spir_kernel void @k2() {
  ret void
}
