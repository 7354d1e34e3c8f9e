; A private array takes its length from a constant. Emulation on SPIR leaves the call alone.
; RUN: %{images} --show specialization,code -spec-const=native %s | %{exactly}=NATIVE
; RUN: %{images} --show specialization,code -spec-const=emulation %s | %{exactly}=EMULATED
; RUN: sed 's/^target.*/target triple = "nvptx64"/' %s \
; RUN:   | %{images} --show code -spec-const=emulation - | FileCheck %s --check-prefix=NVPTX

; NATIVE:      image 0: k
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     size = [0, 0, 8]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 0a 00 00 00 00 00 00 00
; NATIVE-NEXT:   %1 = call spir_func i64 @_Z20__spirv_SpecConstantix(i32 0, i64 10)
; NATIVE-NEXT:   %2 = alloca float, i64 %1, align 16
; NATIVE-NEXT:   store float 1.000000e+00, ptr %2, align 4
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: end

; EMULATED:      image 0: k
; EMULATED-NEXT:   %array = call ptr @llvm.sycl.alloca.p0.p0.p0.p4.f32(ptr @size.id, ptr @size, ptr addrspace(4) %buffer, float 0.000000e+00, i64 16)
; EMULATED-NEXT:   store float 1.000000e+00, ptr %array, align 4
; EMULATED-NEXT:   ret void
; EMULATED-NEXT: end

; NVPTX:      [[LENGTH:%.*]] = load i64
; NVPTX-NEXT: alloca float, i64 [[LENGTH]], align 16

target triple = "spir64-unknown-unknown"
@size.id = private constant [5 x i8] c"size\00"
@size = internal constant { i64 } { i64 10 }
define spir_kernel void @k(ptr addrspace(4) %buffer) {
  %array = call ptr @llvm.sycl.alloca.p0.p0.p0.p4.f32(ptr @size.id, ptr @size, ptr addrspace(4) %buffer, float 0.0, i64 16)
  store float 1.0, ptr %array
  ret void
}
declare ptr @llvm.sycl.alloca.p0.p0.p0.p4.f32(ptr, ptr, ptr addrspace(4), float, i64)
