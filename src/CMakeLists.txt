# The flags of everything that sees kerf's private headers.
add_library(kerf-internal INTERFACE)
target_include_directories(kerf-internal INTERFACE .)
target_compile_options(kerf-internal INTERFACE
  -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers
  # The library may go into a shared one, and the program reuses its precompiled header.
  -fPIC -fno-semantic-interposition
  # GCC 12 sees overlapping and oversized copies in std::string's operator+ (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds -Wno-restrict -Wno-stringop-overflow>)

add_library(kerf-library STATIC
  check/Comparison.cpp
  check/Cubin.cpp
  check/EmbeddedCode.cpp
  check/Image.cpp
  check/Kernels.cpp
  check/SameCode.cpp
  check/Waves.cpp
  compile/Bucketing.cpp
  compile/Build.cpp
  compile/Circumstances.cpp
  compile/Compilation.cpp
  compile/GroupBuild.cpp
  compile/GroupCalls.cpp
  compile/Misses.cpp
  compile/OptimizedBuild.cpp
  compile/PartBuild.cpp
  compile/RestoreObject.cpp
  compile/StepMisses.cpp
  compile/TaskSteps.cpp
  compile/UnitBuild.cpp
  driver/BundleUsers.cpp
  driver/ClangPlan.cpp
  driver/DeviceFlags.cpp
  driver/FlagTable.cpp
  driver/Glance.cpp
  driver/IcpxPlan.cpp
  driver/Launchers.cpp
  driver/Listing.cpp
  driver/Wrappers.cpp
  index/Assembly.cpp
  index/Completeness.cpp
  index/Constraints.cpp
  index/EmissionOrder.cpp
  index/Graph.cpp
  index/Index.cpp
  index/Layout.cpp
  index/LayoutBuilder.cpp
  index/Program.cpp
  index/Reason.cpp
  ir/Assemble.cpp
  ir/Body.cpp
  ir/Indexer.cpp
  ir/NativeProgram.cpp
  ir/Passes.cpp
  ir/PieceExtractor.cpp
  ir/PieceMetadata.cpp
  ir/Readers.cpp
  ir/References.cpp
  ir/Source.cpp
  ir/SymbolMap.cpp
  ir/Workspace.cpp
  link/LinkCommand.cpp
  link/LinkInputs.cpp
  link/LinkToolchain.cpp
  link/LldRuns.cpp
  link/Visibility.cpp
  messages/Locator.cpp
  messages/Messages.cpp
  messages/SourceMap.cpp
  messages/Verdicts.cpp
  pause/Directives.cpp
  pause/FrontEnds.cpp
  pause/LoggedRun.cpp
  pause/Neighbours.cpp
  pause/Opening.cpp
  pause/Padding.cpp
  pause/PausedRun.cpp
  pause/RegionTable.cpp
  pause/Registry.cpp
  pause/Sharing.cpp
  plan/Buckets.cpp
  plan/CallGraph.cpp
  plan/Clusters.cpp
  plan/GroupLayout.cpp
  plan/Groups.cpp
  plan/Images.cpp
  plan/LinkGroups.cpp
  plan/OpenMpRuntime.cpp
  plan/PartTies.cpp
  plan/Parts.cpp
  plan/Placement.cpp
  plan/Plan.cpp
  plan/Search.cpp
  plan/SharedCallees.cpp
  plan/SourceBuckets.cpp
  plan/Stages.cpp
  plan/UnitLayout.cpp
  plan/Units.cpp
  process/Process.cpp
  process/ProcessTable.cpp
  process/RealTool.cpp
  process/Start.cpp
  process/Supervisor.cpp
  report/BuildReport.cpp
  report/Formats.cpp
  report/LlvmReports.cpp
  report/PlanJson.cpp
  report/SplitReport.cpp
  report/Ties.cpp
  report/Why.cpp
  rewrite/CommandHistory.cpp
  rewrite/DeviceBuckets.cpp
  rewrite/DeviceLink.cpp
  rewrite/DropInLinker.cpp
  rewrite/HostBackEnd.cpp
  rewrite/ImageMisses.cpp
  rewrite/LinkerWrapper.cpp
  rewrite/OwnCompile.cpp
  rewrite/PlainCheck.cpp
  rewrite/Ptxas.cpp
  rewrite/SourceJobs.cpp
  rewrite/SyclImages.cpp
  rewrite/SyclSources.cpp
  rewrite/UnchangedCommand.cpp
  settings/Counters.cpp
  settings/Settings.cpp
  settings/SettingsFile.cpp
  split/Split.cpp
  split/Splitter.cpp
  steps/Batch.cpp
  steps/CachedSteps.cpp
  steps/Executor.cpp
  steps/Job.cpp
  steps/Jobserver.cpp
  steps/Launcher.cpp
  steps/MachineSlots.cpp
  steps/StagedOutputs.cpp
  steps/StatsFile.cpp
  steps/Step.cpp
  steps/StepTree.cpp
  steps/Timeline.cpp
  store/Cache.cpp
  store/Claims.cpp
  store/Curl.cpp
  store/Eviction.cpp
  store/Fingerprint.cpp
  store/Folder.cpp
  store/FolderStore.cpp
  store/History.cpp
  store/Http.cpp
  store/Key.cpp
  store/Libraries.cpp
  store/Lookups.cpp
  store/Parcel.cpp
  store/RemoteStore.cpp
  store/Setback.cpp
  store/Totals.cpp
  support/ControlGroups.cpp
  support/Demangle.cpp
  support/Descriptors.cpp
  support/Environment.cpp
  support/Files.cpp
  support/Headroom.cpp
  support/Journal.cpp
  support/Json.cpp
  support/Masks.cpp
  support/OutputFiles.cpp
  support/Record.cpp
  support/ResponseFiles.cpp
  support/Scratch.cpp
  support/Threads.cpp
  support/Version.cpp
  sycl/Annotations.cpp
  sycl/Balance.cpp
  sycl/Categories.cpp
  sycl/CleanUp.cpp
  sycl/CompileId.cpp
  sycl/Contents.cpp
  sycl/DefaultValue.cpp
  sycl/DeviceLibraries.cpp
  sycl/ImageFiles.cpp
  sycl/KernelPlaces.cpp
  sycl/Matrices.cpp
  sycl/OpenMp.cpp
  sycl/PostLink.cpp
  sycl/Properties.cpp
  sycl/PropertySet.cpp
  sycl/Requirements.cpp
  sycl/Sanitizers.cpp
  sycl/SpecConstants.cpp
  sycl/StableBytes.cpp
  sycl/Toolchain.cpp
  sycl/cache/ImageCall.cpp
  sycl/cache/ImageKernels.cpp
  sycl/cache/ImageSteps.cpp
  sycl/cache/ImageTool.cpp
  sycl/esimd/Annotate.cpp
  sycl/esimd/Barriers.cpp
  sycl/esimd/BuiltinTable.cpp
  sycl/esimd/Builtins.cpp
  sycl/esimd/Calls.cpp
  sycl/esimd/Globals.cpp
  sycl/esimd/Halves.cpp
  sycl/esimd/Inlining.cpp
  sycl/esimd/Instructions.cpp
  sycl/esimd/InvokeSimd.cpp
  sycl/esimd/SharedMemory.cpp
  sycl/esimd/VectorArguments.cpp
  target/BackEnd.cpp
  target/CodegenOptions.cpp
  target/Target.cpp
  target/Task.cpp
  target/amdgpu/CodeObjects.cpp
  target/amdgpu/ElfWriter.cpp
  target/amdgpu/FoldCopies.cpp
  target/amdgpu/Machine.cpp
  target/amdgpu/MergeObjects.cpp
  target/amdgpu/MetadataNote.cpp
  target/amdgpu/ModulePasses.cpp
  target/amdgpu/Rules.cpp
  target/nvptx/Cubins.cpp
  target/nvptx/JoinPtx.cpp
  target/nvptx/LocalCallees.cpp
  target/nvptx/Ptx.cpp
  target/nvptx/PtxCopies.cpp
  target/nvptx/SourcePtx.cpp
  text/CallArguments.cpp
  text/DebugNodes.cpp
  text/PieceNames.cpp
  text/PieceText.cpp
  text/PieceWriter.cpp
  text/Regions.cpp
  text/SourceTraces.cpp
  text/TextGlobal.cpp
  text/TextIndexer.cpp
  text/TextModule.cpp
  text/TextProgram.cpp
  text/Tokens.cpp
  text/TypeSizes.cpp
  text/Unoptimized.cpp
  text/Uses.cpp
  text/Whereabouts.cpp
  toolchain/BackEndMessage.cpp
  toolchain/BitcodeBackEnd.cpp
  toolchain/Border.cpp
  toolchain/CalleeFacts.cpp
  toolchain/ClangJob.cpp
  toolchain/Gauges.cpp
  toolchain/Outline.cpp
  toolchain/PieceCompiler.cpp
  toolchain/Probe.cpp
  toolchain/ReadModule.cpp
  toolchain/RemoveScaffolding.cpp
  toolchain/Scaffolding.cpp
  toolchain/StandInCode.cpp
  toolchain/StandIns.cpp
  toolchain/Toolchain.cpp
  verify/Digest.cpp
  verify/Verifier.cpp
  worker/CodeGenerator.cpp
)
add_library(kerf::kerf ALIAS kerf-library)
set_target_properties(kerf-library PROPERTIES OUTPUT_NAME kerf)
target_compile_features(kerf-library PUBLIC cxx_std_20)
target_include_directories(kerf-library PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(kerf-library PUBLIC kerf::llvm PRIVATE kerf-internal)
# toml++ is used as headers alone, so that no command has to load it.
find_path(KERF_TOML_FOLDER toml++/toml.h REQUIRED)
set_source_files_properties(settings/SettingsFile.cpp PROPERTIES
  COMPILE_OPTIONS "-idirafter${KERF_TOML_FOLDER}" SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(kerf-library PRIVATE
  <algorithm> <functional> <mutex> <llvm/IR/Constants.h> <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/Instructions.h> <llvm/IR/Module.h> <llvm/Support/CommandLine.h> <llvm/Support/Error.h>)

# libcurl is loaded when it is first needed, so the build takes only its headers.
find_path(KERF_CURL_HEADERS curl/curl.h HINTS ${LLVM_INCLUDE_DIRS} REQUIRED)
set_source_files_properties(store/Curl.cpp store/Http.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${KERF_CURL_HEADERS}")

kerf_embed_page("${CMAKE_CURRENT_SOURCE_DIR}/report/page" "${CMAKE_CURRENT_BINARY_DIR}/Page.inc")
target_include_directories(kerf-library PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(kerf
  tools/CacheCommand.cpp
  tools/Check.cpp
  tools/CmakeCommand.cpp
  tools/CompileCommand.cpp
  tools/Compiler.cpp
  tools/CompilerTrials.cpp
  tools/ConfigCommand.cpp
  tools/DoctorCommand.cpp
  tools/Explanation.cpp
  tools/ImageTools.cpp
  tools/Lld.cpp
  tools/LlvmSplit.cpp
  tools/Main.cpp
  tools/PlanFlags.cpp
  tools/ReportCommand.cpp
  tools/Run.cpp
  tools/SplitCommand.cpp
  tools/StatsCommand.cpp
  tools/StoreTrials.cpp
  tools/SyclFlags.cpp
  tools/SyclPostLink.cpp
  tools/Tool.cpp
  tools/VerifyCommand.cpp
  tools/WhyCommand.cpp
  tools/Worker.cpp
)
target_precompile_headers(kerf REUSE_FROM kerf-library)
set_source_files_properties(support/Version.cpp PROPERTIES
  COMPILE_DEFINITIONS KERF_VERSION="${PROJECT_VERSION}")
set_source_files_properties(tools/CompileCommand.cpp PROPERTIES
  COMPILE_DEFINITIONS KERF_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
if("NVPTX" IN_LIST LLVM_TARGETS_TO_BUILD)
  set_source_files_properties(worker/CodeGenerator.cpp PROPERTIES COMPILE_DEFINITIONS KERF_HAS_NVPTX)
endif()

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

# Cache keys name the build by it.
target_link_options(kerf PRIVATE -Wl,--build-id=sha1)
if(KERF_STATIC_LLVM)
  # Relocating LLVM's tables at each start would take longer than a small split.
  target_link_options(kerf PRIVATE -no-pie -Wl,--gc-sections)
  # Loading the C++ library is half of what a command waits when kerf only passes it on.
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" KERF_HAS_STATIC_RUNTIME)
  if(KERF_HAS_STATIC_RUNTIME)
    target_link_options(kerf PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()

set(drop_ins "${PROJECT_BINARY_DIR}/libexec/kerf")

# The user's compiler loads this, so it needs no library's version and no sanitizer's runtime.
add_library(kerf-pause MODULE
  pause/preload/Interposers.cpp pause/preload/Server.cpp pause/preload/Text.cpp)
target_include_directories(kerf-pause PRIVATE .)
target_compile_features(kerf-pause PRIVATE cxx_std_20)
target_compile_options(kerf-pause PRIVATE
  -fno-exceptions -fno-threadsafe-statics -fno-sanitize=all -fno-stack-protector -U_FORTIFY_SOURCE
  -Wall -Wextra -Wno-missing-field-initializers)
target_link_options(kerf-pause PRIVATE -nostdlib -fno-sanitize=all)
set_target_properties(kerf-pause PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${drop_ins}")
add_dependencies(kerf kerf-pause)

add_executable(kerf::program ALIAS kerf)
set_target_properties(kerf PROPERTIES KERF_TOOLS_FOLDER "${drop_ins}")
foreach(name ld.lld lld llvm-spirv llvm-split ocloc opencl-aot sycl-post-link)
  add_custom_command(TARGET kerf POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${drop_ins}"
    COMMAND "${CMAKE_COMMAND}" -E create_symlink ../../bin/kerf "${drop_ins}/${name}")
endforeach()
