; Explicit padding uses up an id, and the default may spell it in another way.
; RUN: %{images} --show specialization,code -spec-const=native %s | %{exactly}=NATIVE
; RUN: %{images} --show specialization,code -spec-const=emulation %s | %{exactly}=EMULATED

; NATIVE:      image 0: k
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     gap = [0, 0, 1, 2, 4, 4]
; NATIVE-NEXT:     tail = [3, 0, 4, 4, 4, 1, -1, 5, 3]
; NATIVE-NEXT:     next = [6, 0, 4]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 01 00 00 00 02 00 00 00 03 00 00 00 04 00 00 00 05 00 00 00
; NATIVE-NEXT:   %1 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 0, i8 1)
; NATIVE-NEXT:   %2 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 2, i32 2)
; NATIVE-NEXT:   %3 = call spir_func %Gap @_Z29__spirv_SpecConstantCompositeaA3_ai_RGap(i8 %1, [3 x i8] undef, i32 %2)
; NATIVE-NEXT:   store %Gap %3, ptr %out, align 4
; NATIVE-NEXT:   %4 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 3, i32 3)
; NATIVE-NEXT:   %5 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 4, i8 4)
; NATIVE-NEXT:   %6 = call spir_func %Tail @_Z29__spirv_SpecConstantCompositeiaA3_a_RTail(i32 %4, i8 %5, [3 x i8] undef)
; NATIVE-NEXT:   store %Tail %6, ptr %out, align 4
; NATIVE-NEXT:   %7 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 6, i32 5)
; NATIVE-NEXT:   %8 = call spir_func %Next @_Z29__spirv_SpecConstantCompositei_RNext(i32 %7)
; NATIVE-NEXT:   store %Next %8, ptr %out, align 4
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: end

; EMULATED:      image 0: k
; EMULATED-NEXT:   specialization constants:
; EMULATED-NEXT:     gap = [0, 0, 8]
; EMULATED-NEXT:     tail = [1, 0, 8]
; EMULATED-NEXT:     next = [2, 0, 4]
; EMULATED-NEXT:   specialization constants default values:
; EMULATED-NEXT:     all = 01 00 00 00 02 00 00 00 03 00 00 00 04 00 00 00 05 00 00 00
; EMULATED-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; EMULATED-NEXT:   %2 = load %Gap, ptr %1, align 1
; EMULATED-NEXT:   store %Gap %2, ptr %out, align 4
; EMULATED-NEXT:   %3 = getelementptr i8, ptr %buffer, i32 8
; EMULATED-NEXT:   %4 = load %Tail, ptr %3, align 1
; EMULATED-NEXT:   store %Tail %4, ptr %out, align 4
; EMULATED-NEXT:   %5 = getelementptr i8, ptr %buffer, i32 16
; EMULATED-NEXT:   %6 = load %Next, ptr %5, align 4
; EMULATED-NEXT:   store %Next %6, ptr %out, align 4
; EMULATED-NEXT:   ret void
; EMULATED-NEXT: end

target triple = "spir64-unknown-unknown"
target datalayout = "e-i64:64"
%Gap = type <{ i8, [3 x i8], i32 }>
%Tail = type <{ i32, i8, [3 x i8] }>
%Next = type { i32 }
@gap.id = private constant [4 x i8] c"gap\00"
@gap = internal constant { %Gap } { %Gap <{ i8 1, [3 x i8] undef, i32 2 }> }
@tail.id = private constant [5 x i8] c"tail\00"
@tail = internal constant { { i32, i8 } } { { i32, i8 } { i32 3, i8 4 } }
@next.id = private constant [5 x i8] c"next\00"
@next = internal constant { %Next } { %Next { i32 5 } }
define spir_kernel void @k(ptr %buffer, ptr %out) {
  call void @_Z40__sycl_getComposite2020SpecConstantValue_gap(ptr sret(%Gap) align 4 %out, ptr @gap.id, ptr @gap, ptr %buffer)
  call void @_Z40__sycl_getComposite2020SpecConstantValue_tail(ptr sret(%Tail) align 4 %out, ptr @tail.id, ptr @tail, ptr %buffer)
  call void @_Z40__sycl_getComposite2020SpecConstantValue_next(ptr sret(%Next) align 4 %out, ptr @next.id, ptr @next, ptr %buffer)
  ret void
}
declare void @_Z40__sycl_getComposite2020SpecConstantValue_gap(ptr sret(%Gap), ptr, ptr, ptr)
declare void @_Z40__sycl_getComposite2020SpecConstantValue_tail(ptr sret(%Tail), ptr, ptr, ptr)
declare void @_Z40__sycl_getComposite2020SpecConstantValue_next(ptr sret(%Next), ptr, ptr, ptr)
