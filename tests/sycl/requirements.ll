; The device requirements, which come from every function of an image.
; RUN: %{images} --show requirements -split=auto %s | %{exactly}=SPLIT
; RUN: %{images} --show requirements %s | %{exactly}=UNSPLIT

; SPLIT:      image 0: k
; SPLIT-NEXT:   device requirements:
; SPLIT-NEXT:     aspects = [5, 6, 7, 9]
; SPLIT-NEXT:     fixed_target = [1, 2]
; SPLIT-NEXT:     joint_matrix = "a;b"
; SPLIT-NEXT:     joint_matrix_mad = "c"
; SPLIT-NEXT:     reqd_sub_group_size = 16
; SPLIT-NEXT:     reqd_work_group_size_uint64_t = [4, 0, 2, 0, 1, 0]
; SPLIT-NEXT:     work_group_num_dim = 2
; SPLIT-NEXT: end

; UNSPLIT:      image 0: k
; UNSPLIT-NEXT:   device requirements:
; UNSPLIT-NEXT:     aspects = [5, 6, 7, 9]
; UNSPLIT-NEXT:     fixed_target = [1, 2]
; UNSPLIT-NEXT:     joint_matrix = "a;b"
; UNSPLIT-NEXT:     joint_matrix_mad = "c"
; UNSPLIT-NEXT:     reqd_sub_group_size = 16
; UNSPLIT-NEXT:     work_group_num_dim = 2
; UNSPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_func void @helper() !sycl_used_aspects !{i32 9, i32 -1} !intel_reqd_sub_group_size !{i32 32} {
  ret void
}
define spir_kernel void @k() !sycl_used_aspects !{!{!"fp64", i32 6}, i32 5} !sycl_fixed_targets !{i32 2, i32 1}
    !reqd_work_group_size !{i32 4, i32 2, i32 1} !work_group_num_dim !{i32 2}
    !intel_reqd_sub_group_size !{i32 16} !sycl_joint_matrix !{!"a;b"} !sycl_joint_matrix_mad !{!"c"} {
  call spir_func void @helper()
  call spir_func void @__declared()
  ret void
}
declare !sycl_used_aspects !{i32 7} spir_func void @__declared()
