; The sizes that functions ask for, and the names of device globals.
; RUN: %{images} --show metadata -emit-program-metadata %s | %{exactly}=CHECK

; CHECK:      image 0: k
; CHECK-NEXT:   program metadata:
; CHECK-NEXT:     id@global_id_mapping = "g"
; CHECK-NEXT:     k@max_linear_work_group_size = 64
; CHECK-NEXT:     k@max_work_group_size = [8, 8]
; CHECK-NEXT:     k@reqd_sub_group_size = 16
; CHECK-NEXT:     k@reqd_work_group_size = [4, 2, 1]
; CHECK-NEXT:     k@work_group_num_dim = 2
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
@g = addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="id"
define spir_kernel void @k() !reqd_work_group_size !{i64 4, i64 2, i64 1} !work_group_num_dim !{i32 2}
    !intel_reqd_sub_group_size !{i32 16} !max_work_group_size !{i32 8, i32 8}
    !max_linear_work_group_size !{i64 64} {
  ret void
}
