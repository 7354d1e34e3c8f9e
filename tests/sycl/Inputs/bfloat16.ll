target triple = "spir64-unknown-unknown"
define spir_func void @__devicelib_ConvertFToBF16INTELVec4() {
  ret void
}
define spir_func void @helper() {
  ret void
}
