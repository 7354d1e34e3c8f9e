; A SPIR-V builtin is loaded in its own type, though the clean-up would fold a cast into the load.
; RUN: kerf sycl -ir-output-only -lower-esimd -S %s -o - | FileCheck %s
; CHECK: load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInLocalInvocationId

target datalayout = "e-i64:64-v96:128-v192:256-n8:16:32:64-G1"
target triple = "spir64"

@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>

define spir_kernel void @kernel(ptr addrspace(1) %out) !sycl_explicit_simd !{} {
  %ids = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInLocalInvocationId
  %x = extractelement <3 x i64> %ids, i64 0
  %narrow = trunc i64 %x to i32
  store i32 %narrow, ptr addrspace(1) %out
  ret void
}
