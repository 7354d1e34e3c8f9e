; Vectors of three are as far apart as vectors of four. Intel's tool packs their offsets, so the
; runtime would read the second from the wrong bytes.
; RUN: %{images} --show specialization -spec-const=native %s | %{exactly}=CHECK

; CHECK:      image 0: k
; CHECK-NEXT:   specialization constants:
; CHECK-NEXT:     a = [0, 0, 2, 1, 2, 2, 2, 4, 2, 3, 8, 2, 4, 10, 2, 5, 12, 2, -1, 14, 2]
; CHECK-NEXT:   specialization constants default values:
; CHECK-NEXT:     all = 01 00 01 00 01 00 00 00 02 00 02 00 02 00 00 00
; CHECK-NEXT: end

target datalayout = "e-v48:64"
target triple = "spir64-unknown-unknown"
%S = type { [2 x <3 x i16>] }
@a.id = private constant [2 x i8] c"a\00"
@a = internal constant { %S } { %S { [2 x <3 x i16>] [<3 x i16> splat (i16 1), <3 x i16> splat (i16 2)] } }
define spir_kernel void @k(ptr %buffer) {
  %a = call %S @_Z40__sycl_getComposite2020SpecConstantValue(ptr @a.id, ptr @a, ptr %buffer)
  ret void
}
declare %S @_Z40__sycl_getComposite2020SpecConstantValue(ptr, ptr, ptr)
