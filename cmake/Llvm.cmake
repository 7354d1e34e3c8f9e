# Defines kerf-llvm: LLVM's headers and libraries, and the flags that must match its build.

find_package(LLVM CONFIG REQUIRED)
if(NOT LLVM_VERSION_MAJOR MATCHES "^(21|22)$")
  message(FATAL_ERROR "kerf needs LLVM 21 or 22, not ${LLVM_PACKAGE_VERSION} (${LLVM_DIR}). "
                      "Name one with -DLLVM_DIR=PREFIX/lib/cmake/llvm, or use ./dev build.")
endif()
if(NOT "AMDGPU" IN_LIST LLVM_TARGETS_TO_BUILD)
  message(FATAL_ERROR "kerf needs an LLVM with the AMDGPU target, which ${LLVM_DIR} lacks.")
endif()
message(STATUS "Using LLVM ${LLVM_PACKAGE_VERSION} from ${LLVM_DIR}")

# The drop-in serves only the lld of this LLVM, which a vendor marks: "AMD LLD 21.0.0".
execute_process(COMMAND "${LLVM_TOOLS_BINARY_DIR}/ld.lld" --version
                OUTPUT_VARIABLE lld_banner ERROR_QUIET)
string(REGEX MATCH "^([^\n]*)LLD [0-9]" lld_banner "${lld_banner}")
set(KERF_LLD_VENDOR "${CMAKE_MATCH_1}")

if(LLVM_LINK_LLVM_DYLIB AND NOT KERF_STATIC_LLVM)
  set(llvm_libraries LLVM)
else()
  set(targets AMDGPU)
  if("NVPTX" IN_LIST LLVM_TARGETS_TO_BUILD)
    list(APPEND targets NVPTX)
  endif()
  llvm_map_components_to_libnames(llvm_libraries ${targets}
    analysis asmparser asmprinter bitreader bitwriter codegen core demangle irreader linker object passes
    support transformutils)
endif()

find_package(Threads REQUIRED)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
add_library(kerf-llvm INTERFACE)
target_include_directories(kerf-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(kerf-llvm INTERFACE ${llvm_definitions})
target_compile_options(kerf-llvm INTERFACE $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_link_libraries(kerf-llvm INTERFACE ${llvm_libraries} Threads::Threads ${CMAKE_DL_LIBS})
