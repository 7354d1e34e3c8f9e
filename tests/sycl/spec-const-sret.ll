; A composite that is returned through a pointer is stored there.
; RUN: %{images} --show specialization,code -spec-const=native %s | %{exactly}=NATIVE
; RUN: %{images} --show specialization,code -spec-const=emulation %s | %{exactly}=EMULATED
; RUN: %{images} --show misc,code -spec-const=emulation \
; RUN:   -generate-device-image-default-spec-consts %s | %{exactly}=DEFAULTS

; NATIVE:      image 0: k
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     pair = [0, 0, 1, 1, 4, 4, 2, 8, 2, -1, 10, 2]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 01 00 00 00 02 00 00 00 03 00 00 00
; NATIVE-NEXT:   %1 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 0, i8 1)
; NATIVE-NEXT:   %2 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 1, i32 2)
; NATIVE-NEXT:   %3 = call spir_func i16 @_Z20__spirv_SpecConstantis(i32 2, i16 3)
; NATIVE-NEXT:   %4 = call spir_func %S @_Z29__spirv_SpecConstantCompositeais_RS(i8 %1, i32 %2, i16 %3)
; NATIVE-NEXT:   store %S %4, ptr %out, align 4
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: end

; EMULATED:      image 0: k
; EMULATED-NEXT:   specialization constants:
; EMULATED-NEXT:     pair = [0, 0, 12]
; EMULATED-NEXT:   specialization constants default values:
; EMULATED-NEXT:     all = 01 00 00 00 02 00 00 00 03 00 00 00
; EMULATED-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; EMULATED-NEXT:   %2 = load %S, ptr %1, align 4
; EMULATED-NEXT:   store %S %2, ptr %out, align 4
; EMULATED-NEXT:   ret void
; EMULATED-NEXT: end

; DEFAULTS:      image 0: k
; DEFAULTS-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; DEFAULTS-NEXT:   %2 = load %S, ptr %1, align 4
; DEFAULTS-NEXT:   store %S %2, ptr %out, align 4
; DEFAULTS-NEXT:   ret void
; DEFAULTS-NEXT: image 1: k
; DEFAULTS-NEXT:   misc properties:
; DEFAULTS-NEXT:     specConstsReplacedWithDefault = 1
; DEFAULTS-NEXT:   store %S { i8 1, i32 2, i16 3 }, ptr %out, align 4
; DEFAULTS-NEXT:   ret void
; DEFAULTS-NEXT: end

target triple = "spir64-unknown-unknown"
target datalayout = "e-i64:64"
%S = type { i8, i32, i16 }
@pair.id = private constant [5 x i8] c"pair\00"
@pair = internal constant { %S } { %S { i8 1, i32 2, i16 3 } }
define spir_kernel void @k(ptr %buffer, ptr %out) {
  call void @_Z40__sycl_getComposite2020SpecConstantValue_pair(ptr sret(%S) align 4 %out, ptr @pair.id, ptr @pair, ptr %buffer)
  ret void
}
declare void @_Z40__sycl_getComposite2020SpecConstantValue_pair(ptr sret(%S), ptr, ptr, ptr)
