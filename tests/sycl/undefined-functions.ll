; A split warns of calls that nothing is known to satisfy, unless images may import.
; RUN: %{post-link} -split=auto %s -o %t.table 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: %{post-link} -symbols %s -o %t.table 2>&1 | count 0
; RUN: %{post-link} -split=auto -allow-device-image-dependencies %s -o %t.table 2>&1 | count 0

; CHECK: warning: Undefined function missing found in {{.*}}.ll. This may result in runtime errors.

target triple = "spir64-unknown-unknown"
define spir_kernel void @k() {
  call spir_func void @missing()
  call spir_func void @__reserved()
  call spir_func void @_Z9__spirv_xv()
  call void @llvm.donothing()
  ret void
}
declare spir_func void @missing()
declare spir_func void @unused()
declare spir_func void @__reserved()
declare spir_func void @_Z9__spirv_xv()
