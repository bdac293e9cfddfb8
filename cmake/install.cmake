# The install set. No file in it names the prefix, so the prefix can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS clvsip EXPORT clvsip INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)
if(TARGET clvsip_mpi)
  install(TARGETS clvsip_mpi LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  if(NOT BUILD_SHARED_LIBS)
    # This puts the module on a program's run path.
    target_link_directories(clvsip INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>")
  endif()
endif()

file(READ LICENSE licence)
configure_file(cmake/copyright.in copyright @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/copyright" DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/clvsip")

# For find_package. Source code keeps working, so any later release serves.
set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/clvsip")
get_target_property(library_type clvsip TYPE)
install(EXPORT clvsip NAMESPACE clvsip:: FILE clvsip-targets.cmake DESTINATION "${package_directory}")
configure_file(cmake/clvsip-config.cmake.in clvsip-config.cmake @ONLY)
write_basic_package_version_file(clvsip-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clvsip-dependencies.cmake
  "${PROJECT_BINARY_DIR}/clvsip-config.cmake" "${PROJECT_BINARY_DIR}/clvsip-config-version.cmake"
  DESTINATION "${package_directory}")

# For pkg-config. A prefix has one kind of library, so one command serves both, without --static.
# The flags name no standard, because C compilers take them too.
if(BUILD_SHARED_LIBS)
  set(pc_modules "")
  set(pc_link_flags "")
else()
  set(pc_modules "clblast fmt libpng")
  get_target_property(lapack_flags clvsip CLVSIP_LINKED_LAPACK)
  list(JOIN lapack_flags " " lapack_flags)
  set(pc_link_flags "${lapack_flags} -lOpenCL -pthread -ldl -lstdc++ -lm")
endif()
file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
file(RELATIVE_PATH prefix_to_lib "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH prefix_to_include "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/clvsip.pc.in clvsip.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clvsip.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
