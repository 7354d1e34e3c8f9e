# The installed tree can be moved: kerf finds its drop-ins, and the package its files, by relative
# paths. So the folders are fixed, and not those of GNUInstallDirs.
include(CMakePackageConfigHelpers)

# An LLVM outside the loader's own folders stays where it is.
set_target_properties(kerf PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kerf kerf-library RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
install(DIRECTORY "${PROJECT_BINARY_DIR}/libexec" include DESTINATION .)

install(FILES share/kerf.1 DESTINATION share/man/man1)
install(FILES share/kerf.bash DESTINATION share/bash-completion/completions RENAME kerf)
install(FILES share/kerf.zsh DESTINATION share/zsh/site-functions RENAME _kerf)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/kerf)
install(DIRECTORY docs DESTINATION share/doc/kerf)

# Not in the build folder itself, where find_package would take it for a package.
set(package "${PROJECT_BINARY_DIR}/CMakeFiles/package")
configure_file(cmake/kerfConfig.cmake.in "${package}/kerfConfig.cmake" @ONLY)
# What one release accepts, every later one does.
write_basic_package_version_file("${package}/kerfConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${package}/kerfConfig.cmake" "${package}/kerfConfigVersion.cmake"
              cmake/Enable.cmake cmake/Launch.cmake cmake/LlvmTarget.cmake
              cmake/ProjectInclude.cmake DESTINATION lib/cmake/kerf)
