; Named barriers, surfaces, and the attributes that the SPIR-V writer reads.
; RUN: %{lowered} -split-esimd %s | FileCheck %s --check-prefixes=CHECK,POINTER
; RUN: %{lowered} -split-esimd -lower-esimd-force-stateless-mem=false %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,SURFACE

; POINTER:    @k(ptr addrspace(1) noundef align 4 "VCArgumentIOKind"="0" %accessor,
; SURFACE:    @k(target("spirv.BufferSurfaceINTEL", 2) noundef "VCArgumentIOKind"="0" %
; CHECK-SAME: ptr addrspace(3) "VCArgumentIOKind"="0" %{{[^,]*}}, ptr addrspace(1) "VCArgumentIOKind"="0" %{{[^,]*}}) [[KERNEL:#[0-9]+]]
; CHECK-SAME: !intel_reqd_sub_group_size [[ONE:![0-9]+]]
; SURFACE:    call ptr addrspace(1) @llvm.genx.address.convert.p1.t_spirv.BufferSurfaceINTEL_2(
; CHECK:      store i8 3,
; CHECK-NEXT: store i8 5,
; CHECK:      attributes [[KERNEL]] = { "CMGenxMain" "VCFunction" "VCNamedBarrierCount"="6" "VCSLMSize"="0" "oclrt"="1" "sycl-entry-point" }
; CHECK:      [[ONE]] = !{i32 1}

target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) noundef align 4 %accessor, ptr addrspace(3) %local, ptr addrspace(4) %usm) !kernel_arg_accessor_ptr !{i1 true, i1 true, i1 false} !sycl_explicit_simd !{} {
  call void @_Z21__esimd_nbarrier_inith(i8 3)
  %first = call i8 @_Z30__esimd_named_barrier_allocateh(i8 2)
  %second = call i8 @_Z30__esimd_named_barrier_allocateh(i8 1)
  store i8 %first, ptr addrspace(1) %accessor
  store i8 %second, ptr addrspace(4) %usm
  ret void
}
declare void @_Z21__esimd_nbarrier_inith(i8)
declare i8 @_Z30__esimd_named_barrier_allocateh(i8)
