# `cpack` makes one .deb of the install set.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME clvsip)
set(CPACK_PACKAGE_VENDOR "The clVSIP authors")
if(NOT CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
endif()
set(CPACK_PACKAGE_DESCRIPTION
  "The OMG VSIPL++ signal-processing standard in C++20, for GPUs and CPUs.
This package has the library, the clvsip tool, and the files for building programs with it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/package_permissions.cmake")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# <clvsip/opencl.hpp> includes the OpenCL headers. The CPU backend needs no driver.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | c++-compiler, ocl-icd-opencl-dev | opencl-dev")
# The solvers load LAPACK, so dpkg-shlibdeps does not see it.
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libopenblas0 | liblapack.so.3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libclfft2, opencl-icd, openmpi-bin | mpich, pkg-config")

if(BUILD_SHARED_LIBS)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
else()
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
    ", libclblast-dev, libfmt-dev, libopenblas-dev | liblapack-dev, libpng-dev, pkg-config")
endif()

include(CPack)
