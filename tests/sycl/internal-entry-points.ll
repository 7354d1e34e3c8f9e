; A function that is internal, or becomes so, is not exported, and stays only if it is called.
; An internal kernel stays, though Intel's tool drops it: the host launches it by name.
; RUN: %{images} --show contents,exported -split=kernel -emit-exported-symbols %s \
; RUN:   | %{exactly}=SPLIT
; RUN: %{images} --show contents,exported -split=source -emit-exported-symbols \
; RUN:   -allow-device-image-dependencies %s | %{exactly}=IMPORTS

; SPLIT:      image 0:
; SPLIT-NEXT: image 1:
; SPLIT-NEXT: image 2: local_kernel
; SPLIT-NEXT:   defines: local_kernel(internal)
; SPLIT-NEXT: image 3: k
; SPLIT-NEXT:   defines: k local_used(internal)
; SPLIT-NEXT: image 4: __reserved
; SPLIT-NEXT:   defines: __reserved
; SPLIT-NEXT:   exported symbols:
; SPLIT-NEXT:     __reserved = 1
; SPLIT-NEXT: end

; IMPORTS:      image 0: local_kernel k
; IMPORTS-NEXT:   defines: local_kernel(internal) k local_used(internal)
; IMPORTS-NEXT: end

target triple = "spir64-unknown-unknown"
define internal spir_kernel void @local_kernel() #0 {
  ret void
}
define internal spir_func void @local_unused() #0 {
  ret void
}
define internal spir_func void @local_used() #0 {
  ret void
}
define spir_func void @__reserved() #0 {
  ret void
}
define spir_kernel void @k() #0 {
  call spir_func void @local_used()
  ret void
}
attributes #0 = { "sycl-module-id"="a.cpp" }
