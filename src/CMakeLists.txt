find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/version.hpp REQUIRED)
pkg_check_modules(CLBlast REQUIRED IMPORTED_TARGET clblast)
pkg_check_modules(clFFT REQUIRED IMPORTED_TARGET clFFT)

file(GLOB kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl")
add_custom_command(
  OUTPUT kernel_files.cpp
  BYPRODUCTS kernel_files.hpp
  COMMAND "${CMAKE_COMMAND}" "-DKERNELS=${kernels}"
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  DEPENDS ${kernels} "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/fftw_transform\\.cpp$")
add_library(clvsip SHARED ${sources} "${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp")
add_library(clvsip::clvsip ALIAS clvsip)

target_compile_features(clvsip PUBLIC cxx_std_20)
target_include_directories(clvsip
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(clvsip SYSTEM PRIVATE "${BOOST_INCLUDE_DIR}")
target_link_libraries(clvsip PRIVATE
  Eigen3::Eigen PkgConfig::CLBlast
  fmt::fmt OpenCL::OpenCL PkgConfig::clFFT
  nlohmann_json::nlohmann_json PNG::PNG Threads::Threads ${CMAKE_DL_LIBS})

if(CLVSIP_WITH_FFTW)
  pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
  find_library(FFTW_THREADS fftw3_threads HINTS ${FFTW_LIBRARY_DIRS} REQUIRED)
  find_library(FFTWF_THREADS fftw3f_threads HINTS ${FFTW_LIBRARY_DIRS} REQUIRED)
  target_sources(clvsip PRIVATE cpu/fft/fftw_transform.cpp)
  target_link_libraries(clvsip PRIVATE PkgConfig::FFTW "${FFTW_THREADS}" "${FFTWF_THREADS}")
  set_property(SOURCE cpu/fft/line_transform.cpp PROPERTY COMPILE_DEFINITIONS CLVSIP_WITH_FFTW)
endif()

# None of these changes a floating-point result. Integers wrap, as they do on a device.
target_compile_options(clvsip PRIVATE -fopenmp-simd -fno-math-errno -fwrapv -fno-semantic-interposition)
# Elementwise loops round as the inline loop does, and may compute both sides of a choice.
set_property(SOURCE cpu/loops.cpp cpu/fold.cpp cpu/selection.cpp
  PROPERTY COMPILE_OPTIONS -ffp-contract=off -fno-trapping-math)
# GCC 13 leaves some running sums unfused, by the width of their vectors. A filter's output would
# then depend on its place in the call.
target_compile_options(clvsip PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0>)
# Functions that take vector registers are always inlined, so their calling convention is moot.
target_compile_options(clvsip PRIVATE -Wno-psabi)
target_link_options(clvsip PRIVATE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map" LINKER:-Bsymbolic-functions)
set_property(SOURCE backends/opencl/program_cache.cpp
  PROPERTY COMPILE_DEFINITIONS "CLVSIP_VERSION_TEXT=\"${PROJECT_VERSION}\"")
set_target_properties(clvsip PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
