include(../cmake/clvsip-dependencies.cmake)
# These are headers only, so a static library's users do not need them.
find_package(Eigen3 3.4 QUIET NO_MODULE)
find_package(nlohmann_json QUIET)
find_path(CLVSIP_BOOST_INCLUDE_DIR boost/version.hpp)
find_path(CLVSIP_OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIR})
mark_as_advanced(CLVSIP_BOOST_INCLUDE_DIR CLVSIP_OPENCL_HPP_INCLUDE_DIR)
set(names Eigen3 nlohmann_json Boost OpenCL_bindings)
set(results Eigen3_FOUND nlohmann_json_FOUND CLVSIP_BOOST_INCLUDE_DIR CLVSIP_OPENCL_HPP_INCLUDE_DIR)
set(missing "")
foreach(name result IN ZIP_LISTS names results)
  if(NOT ${result})
    list(APPEND missing ${name})
  endif()
endforeach()
clvsip_find_dependencies(${missing})
if(clvsip_NOT_FOUND_MESSAGE)
  message(FATAL_ERROR "${clvsip_NOT_FOUND_MESSAGE}")
endif()

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl")
add_custom_command(
  OUTPUT kernel_files.cpp
  BYPRODUCTS kernel_files.hpp
  COMMAND "${CMAKE_COMMAND}" "-DKERNELS=${kernels}"
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  DEPENDS ${kernels} "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(clfft|no_clfft|quiet_compiler|lapack_linked|lapack_loaded|backends/mpi/[a-z_]+)\\.cpp$")
add_library(clvsip ${sources} "${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp")
add_library(clvsip::clvsip ALIAS clvsip)

target_compile_features(clvsip PUBLIC cxx_std_20)
target_include_directories(clvsip
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(clvsip SYSTEM PRIVATE "${CLVSIP_BOOST_INCLUDE_DIR}" "${CLVSIP_OPENCL_HPP_INCLUDE_DIR}")
target_link_libraries(clvsip PRIVATE
  clvsip::dependencies "$<BUILD_INTERFACE:Eigen3::Eigen;nlohmann_json::nlohmann_json>")

if(clvsip_lapack_to_load)
  # The name that a link would record, so that the development files are not needed at run time.
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${clvsip_lapack_to_load}" OUTPUT_VARIABLE headers)
  cmake_path(GET clvsip_lapack_to_load FILENAME soname)
  if(headers MATCHES "SONAME +([^\n]+)")
    set(soname "${CMAKE_MATCH_1}")
  endif()
  set(names "${soname}" liblapack.so.3)
  cmake_path(GET clvsip_lapack_to_load PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    list(PREPEND names "${folder}/${soname}")
  endif()
  list(REMOVE_DUPLICATES names)
  list(JOIN names "\",\"" names)
  target_sources(clvsip PRIVATE operations/linalg/solvers/lapack_loaded.cpp)
  set_property(SOURCE operations/linalg/solvers/lapack_loaded.cpp
    PROPERTY COMPILE_DEFINITIONS "CLVSIP_LAPACK_NAMES=\"${names}\"")
  message(STATUS "The solvers will load ${soname}")
else()
  target_sources(clvsip PRIVATE operations/linalg/solvers/lapack_linked.cpp)
  message(STATUS "The solvers link ${clvsip_lapack_to_link}")
endif()
set_property(TARGET clvsip PROPERTY CLVSIP_LINKED_LAPACK "${clvsip_lapack_to_link}")

find_package(PkgConfig REQUIRED)
if(CLVSIP_WITH_CLFFT)
  pkg_check_modules(CLVSIP_CLFFT QUIET IMPORTED_TARGET GLOBAL clFFT)
endif()
if(TARGET PkgConfig::CLVSIP_CLFFT)
  # Only its header is used here. The library is loaded at run time, if CLVSIP_FFT asks for it.
  target_sources(clvsip PRIVATE backends/opencl/clfft.cpp backends/opencl/quiet_compiler.cpp)
  list(TRANSFORM CLVSIP_CLFFT_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE clfft_options)
  set_source_files_properties(backends/opencl/clfft.cpp PROPERTIES
    COMPILE_OPTIONS "${clfft_options}"
    COMPILE_DEFINITIONS "CLVSIP_CLFFT_DIRECTORY=\"${CLVSIP_CLFFT_LIBDIR}\"")
else()
  target_sources(clvsip PRIVATE backends/opencl/no_clfft.cpp)
  message(STATUS "No clFFT, so CLVSIP_FFT=clfft will be refused")
endif()

set(mpi_module "")
if(CLVSIP_WITH_MPI)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(CLVSIP_WITH_MPI AND MPI_CXX_FOUND)
  include(../cmake/mpi_module.cmake)
  clvsip_add_mpi_module(clvsip_mpi MPI::MPI_CXX)
  add_dependencies(clvsip clvsip_mpi)
  set(mpi_module $<TARGET_FILE_NAME:clvsip_mpi>)
  # The module is found by the run path: the shared library's own, or else the program's.
  if(BUILD_SHARED_LIBS)
    set_property(TARGET clvsip APPEND PROPERTY BUILD_RPATH $ORIGIN)
    set_property(TARGET clvsip APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  else()
    target_link_directories(clvsip INTERFACE $<BUILD_INTERFACE:$<TARGET_FILE_DIR:clvsip_mpi>>)
  endif()
  message(STATUS "Several processors will use ${MPI_CXX_LIBRARIES}")
else()
  message(STATUS "No MPI, so every program has one processor")
endif()
set_property(SOURCE backends/mpi_module.cpp
  PROPERTY COMPILE_DEFINITIONS "CLVSIP_MPI_MODULE=\"${mpi_module}\"")

# None of these changes a floating-point result. Integers wrap, as they do on a device.
target_compile_options(clvsip PRIVATE -fopenmp-simd -fno-math-errno -fwrapv -fno-semantic-interposition)
# These run once, and are slow to optimise.
set_property(SOURCE operations/checks/known_answers.cpp PROPERTY COMPILE_OPTIONS -O1)
# Its constant must stay hidden from link-time optimisation too.
set_property(SOURCE ir/scalar_math.cpp PROPERTY COMPILE_OPTIONS -fno-lto)
# Elementwise loops round as the inline loop does, and may compute both sides of a choice.
set_property(SOURCE cpu/clustering.cpp cpu/loops.cpp cpu/fold.cpp cpu/selection.cpp cpu/sum.cpp
  PROPERTY COMPILE_OPTIONS -ffp-contract=off -fno-trapping-math)
# On x86 only the loops built for AVX can fuse a multiply-add. On aarch64 any code could.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_options(clvsip PRIVATE -ffp-contract=off)
  set_property(SOURCE cpu/backprojection.cpp cpu/batch_product.cpp cpu/exp.cpp cpu/fft/kernels.cpp
    cpu/fft/steps.cpp cpu/iir.cpp cpu/inversion.cpp cpu/linear_system.cpp cpu/panels.cpp
    cpu/spectrum.cpp cpu/weighted_sum.cpp PROPERTY COMPILE_OPTIONS -ffp-contract=fast)
endif()
# GCC 13 leaves some running sums unfused, by the width of their vectors. A filter's output would
# then depend on its place in the call.
target_compile_options(clvsip PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0>)
# Functions that take vector registers are always inlined, so their calling convention is moot.
target_compile_options(clvsip PRIVATE -Wno-psabi)
set_property(SOURCE backends/opencl/program_cache.cpp
  PROPERTY COMPILE_DEFINITIONS "CLVSIP_VERSION_TEXT=\"${PROJECT_VERSION}\"")

# GCC's inlining depends on the size of the unit, and the CPU's loops were tuned in their own files.
clvsip_compile_by_folder(clvsip EXCEPT "^src/cpu/|kernel_files")

# A static library may go into a user's shared one.
set_target_properties(clvsip PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(BUILD_SHARED_LIBS)
  # A program holds inline code of vsip::impl, which any release may change. So it must never load
  # another release's library, and the SONAME has the whole version.
  set_target_properties(clvsip PROPERTIES SOVERSION ${PROJECT_VERSION})
  target_link_options(clvsip PRIVATE
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map" LINKER:-Bsymbolic-functions)
else()
  add_custom_command(TARGET clvsip POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DARCHIVE=$<TARGET_FILE:clvsip>" "-DNM=${CMAKE_NM}"
            "-DOBJCOPY=${CMAKE_OBJCOPY}" -P "${PROJECT_SOURCE_DIR}/cmake/hide_symbols.cmake"
    VERBATIM)
endif()
