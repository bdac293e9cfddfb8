include(CMakePackageConfigHelpers)

set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/clvsip")

install(TARGETS clvsip EXPORT clvsip)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

# The shared library hides its dependencies, so the exported target is the whole package.
install(EXPORT clvsip NAMESPACE clvsip:: FILE clvsip-config.cmake DESTINATION "${package_directory}")
write_basic_package_version_file(clvsip-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/clvsip-config-version.cmake" DESTINATION "${package_directory}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/clvsip.pc.in clvsip.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clvsip.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
