# Finds an LLVM that kerf can be built on, and defines kerf::llvm.

find_package(LLVM CONFIG REQUIRED)
if(NOT LLVM_VERSION_MAJOR MATCHES "^(21|22)$")
  message(FATAL_ERROR "kerf needs LLVM 21 or 22, not ${LLVM_PACKAGE_VERSION} (${LLVM_DIR}). "
                      "Name one with -DLLVM_DIR=PREFIX/lib/cmake/llvm, or use ./dev build.")
endif()
if(NOT "AMDGPU" IN_LIST LLVM_TARGETS_TO_BUILD)
  message(FATAL_ERROR "kerf needs an LLVM with the AMDGPU target, which ${LLVM_DIR} lacks.")
endif()
message(STATUS "Using LLVM ${LLVM_PACKAGE_VERSION} from ${LLVM_DIR}")

include("${CMAKE_CURRENT_LIST_DIR}/LlvmTarget.cmake")
kerf_add_llvm_target("${KERF_STATIC_LLVM}")
