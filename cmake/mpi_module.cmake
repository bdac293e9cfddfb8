# Adds the module that holds all of the library's calls to MPI, for the imported target `mpi`.
function(clvsip_add_mpi_module target mpi)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/backends/mpi/*.cpp")
  add_library(${target} MODULE ${sources})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(${target} SYSTEM PRIVATE "${CLVSIP_BOOST_INCLUDE_DIR}")
  target_link_libraries(${target} PRIVATE ${mpi})
  # The first drops MPI's C++ bindings. Clang would leave a sanitizer's symbols undefined.
  target_link_options(${target} PRIVATE LINKER:--as-needed $<$<CXX_COMPILER_ID:GNU>:LINKER:--no-undefined>)
  set_target_properties(${target} PROPERTIES
    # It shares classes with the library, so it serves only its own release.
    OUTPUT_NAME clvsip-mpi-${PROJECT_VERSION}
    DEBUG_POSTFIX ""
    CXX_VISIBILITY_PRESET hidden
    INSTALL_RPATH_USE_LINK_PATH ON)
  clvsip_compile_by_folder(${target})
endfunction()
