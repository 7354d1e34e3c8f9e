; A function that OpenMP declares for the device stays visible, though nothing calls it.
; RUN: kerf sycl -ir-output-only -device-globals -S %s -o - | FileCheck %s --implicit-check-not=@plain
; CHECK: define hidden spir_func void @declared()

target triple = "spir64"

define hidden spir_func void @declared() "openmp-target-declare"="true" {
  ret void
}

define hidden spir_func void @plain() {
  ret void
}
