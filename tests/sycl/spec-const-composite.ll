; Each scalar of a native composite has an id, and each struct ends in its padding.
; RUN: %{images} --show specialization,code -spec-const=native %s | %{exactly}=NATIVE
; RUN: %{images} --show specialization,code -spec-const=emulation %s | %{exactly}=EMULATED

; NATIVE:      image 0: k
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     nested = [0, 0, 4, 1, 4, 1, -1, 5, 3, 2, 8, 4, 3, 12, 1, -1, 13, 3, 4, 16, 2, 5, 18, 2]
; NATIVE-NEXT:     zero = [6, 0, 4, 7, 4, 1, -1, 5, 3]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 01 00 00 00 02 00 00 00 03 00 00 00 04 00 00 00 00 3c 00 40 00 00 00 00 00 00 00 00
; NATIVE-NEXT:   %1 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 1)
; NATIVE-NEXT:   %2 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 1, i8 2)
; NATIVE-NEXT:   %3 = call spir_func %Inner @_Z29__spirv_SpecConstantCompositeia_RInner(i32 %1, i8 %2)
; NATIVE-NEXT:   %4 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 2, i32 3)
; NATIVE-NEXT:   %5 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 3, i8 4)
; NATIVE-NEXT:   %6 = call spir_func %Inner @_Z29__spirv_SpecConstantCompositeia_RInner(i32 %4, i8 %5)
; NATIVE-NEXT:   %7 = call spir_func [2 x %Inner] @_Z29__spirv_SpecConstantCompositeInnerInner_RA2_Inner(%Inner %3, %Inner %6)
; NATIVE-NEXT:   %8 = call spir_func half @_Z20__spirv_SpecConstantiDh(i32 4, half 0xH3C00)
; NATIVE-NEXT:   %9 = call spir_func half @_Z20__spirv_SpecConstantiDh(i32 5, half 0xH4000)
; NATIVE-NEXT:   %10 = call spir_func <2 x half> @_Z29__spirv_SpecConstantCompositeDhDh_RDv2_Dh(half %8, half %9)
; NATIVE-NEXT:   %11 = call spir_func %Outer @_Z29__spirv_SpecConstantCompositeA2_InnerDv2_Dh_ROuter([2 x %Inner] %7, <2 x half> %10)
; NATIVE-NEXT:   store %Outer %11, ptr %out, align 4
; NATIVE-NEXT:   %12 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 6, i32 0)
; NATIVE-NEXT:   %13 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 7, i8 0)
; NATIVE-NEXT:   %14 = call spir_func %Inner @_Z29__spirv_SpecConstantCompositeia_RInner(i32 %12, i8 %13)
; NATIVE-NEXT:   store %Inner %14, ptr %out, align 4
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: end

; EMULATED:      image 0: k
; EMULATED-NEXT:   specialization constants:
; EMULATED-NEXT:     nested = [0, 0, 20]
; EMULATED-NEXT:     zero = [1, 0, 8]
; EMULATED-NEXT:   specialization constants default values:
; EMULATED-NEXT:     all = 01 00 00 00 02 00 00 00 03 00 00 00 04 00 00 00 00 3c 00 40 00 00 00 00 00 00 00 00
; EMULATED-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; EMULATED-NEXT:   %2 = load %Outer, ptr %1, align 4
; EMULATED-NEXT:   store %Outer %2, ptr %out, align 4
; EMULATED-NEXT:   %3 = getelementptr i8, ptr %buffer, i32 20
; EMULATED-NEXT:   %4 = load %Inner, ptr %3, align 4
; EMULATED-NEXT:   store %Inner %4, ptr %out, align 4
; EMULATED-NEXT:   ret void
; EMULATED-NEXT: end

target triple = "spir64-unknown-unknown"
target datalayout = "e-i64:64"
%Inner = type { i32, i8 }
%Outer = type { [2 x %Inner], <2 x half> }
@nested.id = private constant [7 x i8] c"nested\00"
@nested = internal constant { %Outer } { %Outer { [2 x %Inner] [%Inner { i32 1, i8 2 }, %Inner { i32 3, i8 4 }], <2 x half> <half 1.0, half 2.0> } }
@zero.id = private constant [5 x i8] c"zero\00"
@zero = internal constant { %Inner } { %Inner zeroinitializer }
define spir_kernel void @k(ptr %buffer, ptr %out) {
  %v0 = call %Outer @_Z40__sycl_getComposite2020SpecConstantValue_nested(ptr @nested.id, ptr @nested, ptr %buffer)
  store %Outer %v0, ptr %out
  %v1 = call %Inner @_Z40__sycl_getComposite2020SpecConstantValue_zero(ptr @zero.id, ptr @zero, ptr %buffer)
  store %Inner %v1, ptr %out
  ret void
}
declare %Outer @_Z40__sycl_getComposite2020SpecConstantValue_nested(ptr, ptr, ptr)
declare %Inner @_Z40__sycl_getComposite2020SpecConstantValue_zero(ptr, ptr, ptr)
