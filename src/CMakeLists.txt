# The flags of everything that sees kerf's private headers.
add_library(kerf-internal INTERFACE)
target_include_directories(kerf-internal INTERFACE .)
target_compile_options(kerf-internal INTERFACE
  -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers
  # GCC 12 sees overlapping copies in std::string's operator+ (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

add_library(kerf-library STATIC
  ir/Assembly.cpp
  ir/Body.cpp
  ir/Extract.cpp
  ir/Index.cpp
  ir/PartBuilder.cpp
  ir/PartMetadata.cpp
  ir/Program.cpp
  ir/Source.cpp
  ir/SymbolMap.cpp
  ir/Workspace.cpp
  plan/Balance.cpp
  plan/Clusters.cpp
  plan/Graph.cpp
  plan/Placement.cpp
  plan/Plan.cpp
  plan/Search.cpp
  report/LlvmReports.cpp
  report/PlanJson.cpp
  split/CallGraph.cpp
  split/Escapes.cpp
  split/Images.cpp
  split/Linkable.cpp
  split/Promotion.cpp
  split/Split.cpp
  split/Splitter.cpp
  split/Ties.cpp
  split/Variables.cpp
  support/OutputFiles.cpp
  support/Workers.cpp
  sycl/Annotations.cpp
  sycl/CleanUp.cpp
  sycl/Contents.cpp
  sycl/DefaultValue.cpp
  sycl/DeviceLibraries.cpp
  sycl/Groups.cpp
  sycl/ImageFiles.cpp
  sycl/Matrices.cpp
  sycl/OpenMp.cpp
  sycl/PostLink.cpp
  sycl/Properties.cpp
  sycl/PropertySet.cpp
  sycl/Requirements.cpp
  sycl/Sanitizers.cpp
  sycl/SpecConstants.cpp
  sycl/Toolchain.cpp
  target/AMDGPU.cpp
  target/CodeSize.cpp
  target/Passes.cpp
  target/Target.cpp
)
add_library(kerf::kerf ALIAS kerf-library)
set_target_properties(kerf-library PROPERTIES OUTPUT_NAME kerf)
target_compile_features(kerf-library PUBLIC cxx_std_20)
target_include_directories(kerf-library PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(kerf-library PUBLIC kerf-llvm PRIVATE kerf-internal)
target_precompile_headers(kerf-library PRIVATE
  <algorithm> <functional> <mutex> <llvm/IR/Constants.h> <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/Instructions.h> <llvm/IR/Module.h> <llvm/Support/CommandLine.h> <llvm/Support/Error.h>)

add_executable(kerf
  tools/LlvmSplit.cpp
  tools/Main.cpp
  tools/SearchFlags.cpp
  tools/SplitCommand.cpp
  tools/SyclFlags.cpp
  tools/SyclPostLink.cpp
  tools/Tool.cpp
)
target_precompile_headers(kerf REUSE_FROM kerf-library)
set_source_files_properties(tools/Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS KERF_VERSION="${PROJECT_VERSION}")

if(KERF_USE_MIMALLOC)
  find_package(mimalloc CONFIG QUIET)
  if(TARGET mimalloc)
    add_library(kerf-allocator OBJECT tools/Allocator.cpp)
    target_link_libraries(kerf-allocator PUBLIC mimalloc)
    target_compile_features(kerf-allocator PRIVATE cxx_std_20)
    target_link_libraries(kerf PRIVATE kerf-allocator)
  endif()
endif()
target_link_libraries(kerf PRIVATE kerf-library kerf-internal)

if(KERF_STATIC_LLVM)
  # Relocating LLVM's tables at each start would take longer than a small split.
  target_link_options(kerf PRIVATE -no-pie -Wl,--gc-sections)
endif()

set(drop_ins "${PROJECT_BINARY_DIR}/libexec/kerf")
foreach(name llvm-split sycl-post-link)
  add_custom_command(TARGET kerf POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${drop_ins}"
    COMMAND "${CMAKE_COMMAND}" -E create_symlink ../../bin/kerf "${drop_ins}/${name}")
endforeach()
