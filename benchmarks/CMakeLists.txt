include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
endif()

find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(PkgConfig REQUIRED)

# What versus and loops share. Nothing refers to a peer's file, so an archive would lose it.
add_library(common_peers OBJECT peers/opencl.cpp peers/peer.cpp)
target_include_directories(common_peers PUBLIC .)
target_link_libraries(common_peers PUBLIC clvsip_measure OpenCL::OpenCL)
clvsip_compile_by_folder(common_peers)

file(GLOB sources CONFIGURE_DEPENDS loops/*.cpp)
add_executable(loops ${sources})
target_link_libraries(loops PRIVATE common_peers)
target_compile_options(loops PRIVATE -O2)
clvsip_compile_by_folder(loops)

add_executable(sweep sweep/main.cpp sweep/operations.cpp)
target_include_directories(sweep PRIVATE .)
target_link_libraries(sweep PRIVATE clvsip_measure)
target_compile_options(sweep PRIVATE -O1)

add_executable(sar_speed sar/main.cpp)
target_link_libraries(sar_speed PRIVATE clvsip_measure)
target_compile_options(sar_speed PRIVATE -O1)

add_executable(growth growth/main.cpp)
target_link_libraries(growth PRIVATE clvsip::clvsip)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(versus ${sources} peers/host.cpp peers/host/loop.cpp peers/python.cpp)
target_link_libraries(versus PRIVATE common_peers CLI11::CLI11 ${CMAKE_DL_LIBS})
set_property(SOURCE peers/host/loop.cpp PROPERTY COMPILE_OPTIONS -O2)
clvsip_compile_by_folder(versus)
configure_file(peers/python_peers.py "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/python_peers.py" COPYONLY)

# The report names each peer that is not found as absent.
pkg_check_modules(clFFT IMPORTED_TARGET clFFT)
if(clFFT_FOUND)
  target_sources(versus PRIVATE peers/clfft.cpp)
  target_link_libraries(versus PRIVATE PkgConfig::clFFT)
endif()

find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT)
if(VKFFT_INCLUDE_DIR)
  target_sources(versus PRIVATE peers/vkfft.cpp)
  target_include_directories(versus SYSTEM PRIVATE "${VKFFT_INCLUDE_DIR}")
  # The header is a code generator of 30,000 lines, and slow to optimise.
  set_property(SOURCE peers/vkfft.cpp PROPERTY COMPILE_OPTIONS -O0)
endif()

if(CMAKE_CUDA_COMPILER)
  find_package(CUDAToolkit REQUIRED)
  target_sources(common_peers PRIVATE peers/cuda.cpp peers/cuda_multiply.cu)
  target_link_libraries(common_peers PUBLIC CUDA::cublas CUDA::cufft CUDA::cudart_static)

  # cuFFTDx is proprietary, and its kernels are for one kind of GPU.
  find_path(CUFFTDX_INCLUDE_DIR cufftdx.hpp)
  set(CLVSIP_CUFFTDX_ARCHITECTURE 90 CACHE STRING "The compute capability that cuFFTDx is built for")
  if(CUFFTDX_INCLUDE_DIR)
    add_library(versus_cufftdx OBJECT peers/cufftdx_kernels.cu)
    set_target_properties(versus_cufftdx PROPERTIES CUDA_ARCHITECTURES ${CLVSIP_CUFFTDX_ARCHITECTURE}-real)
    target_include_directories(versus_cufftdx PRIVATE .)
    target_include_directories(versus_cufftdx SYSTEM PRIVATE
      "${CUFFTDX_INCLUDE_DIR}" "${CUFFTDX_INCLUDE_DIR}/../external/cutlass/include")
    target_compile_definitions(versus_cufftdx PUBLIC VERSUS_CUFFTDX_ARCHITECTURE=${CLVSIP_CUFFTDX_ARCHITECTURE})
    target_sources(versus PRIVATE peers/cufftdx.cpp)
    target_link_libraries(versus PRIVATE versus_cufftdx)
  endif()
endif()

# A peer on the host is a module that versus loads only for a table that needs it. So none of its
# inline functions, compiled for this processor, can replace the program's or be replaced by them.
set(CLVSIP_PEER_FLAGS -O3 -march=native CACHE STRING "How the benchmarks' host peers are compiled")
list(JOIN CLVSIP_PEER_FLAGS " " peer_flags_text)
function(add_host_peer name)
  set(module versus_${name})
  add_library(${module} MODULE peers/host/${name}.cpp)
  set_target_properties(${module} PROPERTIES
    PREFIX "" CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  target_compile_features(${module} PRIVATE cxx_std_20)
  target_compile_options(${module} PRIVATE ${CLVSIP_PEER_FLAGS})
  target_compile_definitions(${module} PRIVATE NDEBUG "VERSUS_PEER_FLAGS=\"${peer_flags_text}\"")
  target_include_directories(${module} PRIVATE . "${PROJECT_SOURCE_DIR}/tools")
  target_link_libraries(${module} PRIVATE ${ARGN})
  target_link_options(${module} PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined)
  add_dependencies(versus ${module})
endfunction()

add_host_peer(eigen Eigen3::Eigen)

pkg_check_modules(fftw3f IMPORTED_TARGET fftw3f)
if(fftw3f_FOUND)
  add_host_peer(fftw PkgConfig::fftw3f)
endif()

find_path(VOLK_INCLUDE_DIR volk/volk.h)
find_library(VOLK_LIBRARY volk)
if(VOLK_INCLUDE_DIR AND VOLK_LIBRARY)
  add_library(volk INTERFACE IMPORTED)
  target_include_directories(volk INTERFACE "${VOLK_INCLUDE_DIR}")
  target_link_libraries(volk INTERFACE "${VOLK_LIBRARY}")
  add_host_peer(volk volk)
  if(fftw3f_FOUND)
    add_host_peer(fftw_volk PkgConfig::fftw3f volk)
  endif()
endif()

if(TARGET clvsip_mpi)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_executable(corner_turn parallel/corner_turn.cpp)
  target_link_libraries(corner_turn PRIVATE clvsip_measure MPI::MPI_CXX OpenCL::OpenCL)
  add_dependencies(versus corner_turn) # the preset cannot name a target that may be absent
endif()

set(BLA_SIZEOF_INTEGER 4)
find_package(LAPACK REQUIRED)
add_executable(solvers solvers/main.cpp)
target_link_libraries(solvers PRIVATE clvsip_measure LAPACK::LAPACK)
target_compile_options(solvers PRIVATE -O2)
