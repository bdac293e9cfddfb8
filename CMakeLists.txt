cmake_minimum_required(VERSION 3.25)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/clvsip/version.hpp)
file(STRINGS include/clvsip/version.hpp version REGEX "^#define CLVSIP_VERSION_")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(clVSIP VERSION ${version} DESCRIPTION "VSIPL++ with fused OpenCL kernels" LANGUAGES CXX)

option(CLVSIP_WITH_CLFFT "Offer clFFT as a second opinion on the device, if it is found" ON)
option(CLVSIP_WITH_MPI "Run on several processors, if MPI is found" ON)
option(CLVSIP_WERROR "Treat warnings as errors" OFF)
option(CLVSIP_COMPILE_BY_FOLDER "Compile each folder as one unit, for a faster first build" ON)
include(cmake/by_folder.cmake)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;$<$<BOOL:${CLVSIP_WERROR}>:-Werror>>")

# Inside another project there is only the library, and that project's settings hold.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(src)
  return()
endif()

# For the examples and tests of <vsip.h>.
enable_language(C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options($<$<COMPILE_LANGUAGE:C>:-pedantic-errors>)

include(GNUInstallDirs)
option(BUILD_SHARED_LIBS "Build a shared library, not a static one" ON)
option(BUILD_TESTING "Build the tests" ON)
option(CLVSIP_BUILD_PYTHON "Build the Python package, for use in the build directory" OFF)
option(CLVSIP_BUILD_BENCHMARKS "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# For pip, the library is a static part of the package's one module.
if(SKBUILD)
  set(BUILD_SHARED_LIBS OFF)
  set(CLVSIP_WITH_MPI OFF)
  add_subdirectory(src)
  add_subdirectory(python)
  return()
endif()

add_subdirectory(src)
add_subdirectory(tools)
if(CLVSIP_BUILD_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/install.cmake)
include(cmake/package.cmake)

# For the environments of the tests and the examples. docs/dev/testing.md explains them.
set(CLVSIP_TEST_CACHE_DIR "$ENV{HOME}/.cache/clvsip-tests" CACHE PATH "Where the tests keep kernels")
set(kernel_cache "CLVSIP_CACHE_DIR=${CLVSIP_TEST_CACHE_DIR}")
set(compile_once POCL_WORK_GROUP_SPECIALIZATION=0)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
add_subdirectory(examples)
if(CLVSIP_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
