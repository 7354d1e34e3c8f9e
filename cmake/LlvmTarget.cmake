# kerf_add_llvm_target(STATIC) defines kerf::llvm: the headers and libraries of the LLVM that was
# found, and the flags that must match its build. The installed package calls it too, so that it
# holds no path of the machine that built it.
function(kerf_add_llvm_target static)
  if(LLVM_LINK_LLVM_DYLIB AND NOT static)
    set(libraries LLVM)
  else()
    set(targets AMDGPU)
    if("NVPTX" IN_LIST LLVM_TARGETS_TO_BUILD)
      list(APPEND targets NVPTX)
    endif()
    llvm_map_components_to_libnames(libraries ${targets}
      analysis asmparser asmprinter bitreader bitwriter codegen core demangle irreader linker object
      passes support transformutils)
  endif()

  find_package(Threads REQUIRED)
  separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  add_library(kerf::llvm INTERFACE IMPORTED)
  target_include_directories(kerf::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
  target_compile_definitions(kerf::llvm INTERFACE ${definitions})
  target_compile_options(kerf::llvm INTERFACE $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
  target_link_libraries(kerf::llvm INTERFACE ${libraries} Threads::Threads ${CMAKE_DL_LIBS})
endfunction()
