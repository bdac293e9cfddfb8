# Sets `result` to a message that names the missing libraries, and their packages.
function(clvsip_missing_message result)
  set(Boost libboost-dev)
  set(clblast libclblast-dev)
  set(Eigen3 libeigen3-dev)
  set(fmt libfmt-dev)
  set(LAPACK libopenblas-dev)
  set(nlohmann_json nlohmann-json3-dev)
  set(OpenCL ocl-icd-opencl-dev)
  set(OpenCL_bindings opencl-clhpp-headers)
  set(PkgConfig pkg-config)
  set(PNG libpng-dev)
  set(Threads libc6-dev)
  set(packages "")
  foreach(library IN LISTS ARGN)
    string(APPEND packages " ${${library}}")
  endforeach()
  list(JOIN ARGN ", " libraries)
  set(${result} "clVSIP needs the development files of: ${libraries}. On Debian or Ubuntu:\n  sudo apt install${packages}"
    PARENT_SCOPE)
endfunction()

# Finds the libraries that clVSIP links, for its own build and for users of the static library.
# Defines clvsip::dependencies, or else sets clvsip_NOT_FOUND_MESSAGE.
# The cache may be another project's, so the entries that we name begin with CLVSIP_.
# Its arguments are other libraries that are known to be missing.
function(clvsip_find_dependencies)
  set(missing "${ARGN}")
  set(libraries fmt::fmt OpenCL::OpenCL PNG::PNG Threads::Threads PkgConfig::CLVSIP_clblast
                ${CMAKE_DL_LIBS} "$<$<LINK_LANGUAGE:C>:stdc++;m>")
  set(BLA_SIZEOF_INTEGER 4)
  foreach(package fmt LAPACK OpenCL PkgConfig PNG Threads)
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
      list(APPEND missing ${package})
    endif()
  endforeach()

  # A shared LAPACK is loaded by the first solver. A static one, and MKL's layers, must be linked.
  set(lapack_to_load "")
  set(lapack_to_link "")
  if(LAPACK_LIBRARIES MATCHES "^[^;]*\\.so[.0-9]*(;|$)" AND NOT LAPACK_LIBRARIES MATCHES "mkl_core")
    list(GET LAPACK_LIBRARIES 0 lapack_to_load)
  elseif(LAPACK_FOUND)
    set(lapack_to_link ${LAPACK_LINKER_FLAGS} ${LAPACK_LIBRARIES})
    # An archive does not name the run-time library that its Fortran needs.
    find_library(CLVSIP_gfortran gfortran
      HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
    if(CLVSIP_gfortran AND LAPACK_LIBRARIES MATCHES "\\.a(;|$)")
      list(APPEND lapack_to_link "${CLVSIP_gfortran}")
    endif()
    list(APPEND libraries ${lapack_to_link})
  endif()
  set(clvsip_lapack_to_load "${lapack_to_load}" PARENT_SCOPE)
  set(clvsip_lapack_to_link "${lapack_to_link}" PARENT_SCOPE)

  if(PkgConfig_FOUND)
    pkg_check_modules(CLVSIP_clblast QUIET IMPORTED_TARGET clblast)
  endif()
  if(NOT CLVSIP_clblast_FOUND)
    list(APPEND missing clblast)
  endif()

  unset(clvsip_NOT_FOUND_MESSAGE PARENT_SCOPE)
  if(missing)
    clvsip_missing_message(message ${missing})
    set(clvsip_NOT_FOUND_MESSAGE "${message}" PARENT_SCOPE)
  elseif(NOT TARGET clvsip::dependencies)
    add_library(clvsip::dependencies INTERFACE IMPORTED)
    target_link_libraries(clvsip::dependencies INTERFACE ${libraries})
  endif()
endfunction()
