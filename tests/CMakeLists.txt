find_package(Catch2 REQUIRED)
find_package(OpenMP REQUIRED)

add_library(test_support OBJECT support/main.cpp support/process.cpp support/reference.cpp
                                support/backend.cpp)
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support PUBLIC clvsip::clvsip Catch2::Catch2)
target_compile_definitions(test_support PUBLIC
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests check element bounds and build quickly; the library under them is optimised.
target_compile_options(test_support PUBLIC -O0 -UNDEBUG)
set_property(SOURCE support/reference.cpp PROPERTY COMPILE_OPTIONS -O2)
list(TRANSFORM CMAKE_CROSSCOMPILING_EMULATOR REPLACE ".+" "\"\\0\"" OUTPUT_VARIABLE emulator)
list(JOIN emulator , emulator)
set_property(SOURCE support/process.cpp PROPERTY COMPILE_DEFINITIONS "TEST_EMULATOR=${emulator}")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS arm/not_emulated.txt)
# A program for each folder, and a CTest entry for each file in it.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
if(NOT CLVSIP_BUILD_BENCHMARKS)
  list(REMOVE_ITEM sources tool/versus_test.cpp)
endif()
if(NOT TARGET clvsip_mpi)
  list(REMOVE_ITEM sources parallel/job_test.cpp)
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET source STEM stem)
  if(NOT TARGET test_${folder})
    add_executable(test_${folder})
    target_link_libraries(test_${folder} PRIVATE test_support)
    list(APPEND test_programs test_${folder})
  endif()
  target_sources(test_${folder} PRIVATE ${source})
  set(left_out "")
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    file(STRINGS arm/not_emulated.txt left_out REGEX "^${folder}/${stem}: ")
    list(TRANSFORM left_out REPLACE "^[^ ]+ (.+)" "~\"\\1\"")
    string(REPLACE , "\\," left_out "${left_out}")
  endif()
  add_test(NAME ${folder}/${stem} COMMAND test_${folder} --filenames-as-tags "[#${stem}]" ${left_out})
  set_tests_properties(${folder}/${stem} PROPERTIES
    SKIP_RETURN_CODE 77
    TIMEOUT 900
    ENVIRONMENT "${kernel_cache}")
endforeach()
target_sources(test_loops PRIVATE loops/rig.cpp)
set_property(SOURCE loops/rig.cpp PROPERTY COMPILE_OPTIONS -O2)
foreach(program IN LISTS test_programs)
  # That one checks what a single header brings with it.
  clvsip_compile_by_folder(${program} EXCEPT old_habits_test)
endforeach()

find_package(PNG REQUIRED)
target_link_libraries(test_radar PRIVATE PNG::PNG)
add_dependencies(test_radar clvsip_tool backprojection fm_receiver gps_acquire point_cloud)
target_link_libraries(test_files PRIVATE PNG::PNG)
add_dependencies(test_files clvsip_tool)
add_dependencies(test_signal signal_digests)
add_dependencies(test_memory cpu_probe)
add_dependencies(test_runtime probe)
add_dependencies(test_math contracting_probe)
add_dependencies(test_solvers solver_probe)
target_compile_definitions(test_solvers PRIVATE
  TEST_LAPACK_IS_LINKED=$<BOOL:$<TARGET_PROPERTY:clvsip,CLVSIP_LINKED_LAPACK>>)
add_dependencies(test_image edges local_dimming mass_transport multigrid optical_flow)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
target_link_libraries(test_tool PRIVATE clvsip_measure)
add_dependencies(test_tool clvsip_tool probe)
if(CLVSIP_BUILD_BENCHMARKS)
  add_dependencies(test_tool versus)
  # It fails if its settings disagree.
  add_test(NAME benchmarks/loops COMMAND loops --small)
  add_test(NAME benchmarks/loops/host_io COMMAND loops --small --host-io)
  add_test(NAME benchmarks/sweep COMMAND sweep --small)
  add_test(NAME benchmarks/sar COMMAND sar_speed 64)
  set_tests_properties(benchmarks/loops benchmarks/loops/host_io benchmarks/sweep benchmarks/sar
    PROPERTIES ENVIRONMENT "${kernel_cache}")
  add_test(NAME benchmarks/solvers COMMAND solvers --small)
endif()

if(TARGET clvsip_mpi)
  # Open MPI leaks from plug-ins that it unloads, where no suppression can name them.
  set(mpi_properties ENVIRONMENT_MODIFICATION LSAN_OPTIONS=set:detect_leaks=0)
  add_subdirectory(parallel)
  set_tests_properties(parallel/job_test PROPERTIES LABELS mpi ${mpi_properties})
endif()

add_subdirectory(c)
add_subdirectory(random)
add_dependencies(test_random random_programs)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  # Fewer than those of quick_test, which take too long there.
  add_test(NAME arm/random_programs COMMAND random_programs --seeds 0:30 --backends cpu)
endif()

target_link_libraries(test_embedding PRIVATE nlohmann_json::nlohmann_json)
find_package(OpenCL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CLVSIP_clblast REQUIRED IMPORTED_TARGET clblast)
target_link_libraries(test_interop PRIVATE OpenCL::OpenCL PkgConfig::CLVSIP_clblast)
target_link_libraries(test_limits PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

# It defines the OpenCL functions itself, and makes them fail.
add_executable(fault_sweep faults/sweep/driver.cpp faults/sweep/main.cpp faults/sweep/scenarios.cpp
                           faults/sweep/trial.cpp)
target_include_directories(fault_sweep PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(fault_sweep PRIVATE clvsip::clvsip OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_options(fault_sweep PRIVATE -O1)
target_link_libraries(test_faults PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_faults clvsip_tool fault_sweep miscompiling_probe probe)

# Runs a file's tests again, with a setting that a process reads only once.
function(rerun folder stem variant setting)
  set(name ${folder}/${stem}/${variant})
  add_test(NAME ${name} COMMAND test_${folder} --filenames-as-tags "[#${stem}]")
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77
    LABELS "${variant};full"
    ENVIRONMENT "${setting};${kernel_cache}")
endfunction()

set_property(TEST signal/fft_sweep_test PROPERTY LABELS full)

set(nvidia CLVSIP_LIMITS=tuning=nvidia,local_memory=49152,work_group=1024)
set_property(TEST runtime/nvidia_rows_test APPEND PROPERTY ENVIRONMENT ${nvidia})
rerun(signal fft_engine_test nvidia ${nvidia})
rerun(math running_test nvidia ${nvidia})
rerun(radar backprojection_test nvidia ${nvidia})

set_property(TEST limits/embedded_test
  APPEND PROPERTY ENVIRONMENT CLVSIP_LIMITS=arguments=256,constant_memory=1024)

# Every launch shape that `clvsip tune` may store, at its least and at its greatest.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../src/support/launch_shapes.hpp)
file(STRINGS ../src/support/launch_shapes.hpp knobs REGEX "^ +{\"")
set(ends least greatest)
set(groups 2 3)
foreach(end group IN ZIP_LISTS ends groups)
  list(TRANSFORM knobs REPLACE ".*\"(.*)\", {([0-9']+), .*, ([0-9']+)}.*" "\\1=\\${group}" OUTPUT_VARIABLE shapes)
  list(JOIN shapes , shapes)
  string(REPLACE "'" "" shapes "CLVSIP_SHAPES=${shapes}")
  rerun(runtime nvidia_rows_test ${end} "${nvidia};${shapes}")
  foreach(test signal/fft_engine signal/fir signal/iir signal/convolution math/transpose math/running math/reduction)
    string(REPLACE / ";" test ${test}_test)
    rerun(${test} ${end} ${shapes})
  endforeach()
endforeach()

if(TARGET PkgConfig::CLVSIP_CLFFT)
  target_compile_definitions(test_runtime PRIVATE TEST_WITH_CLFFT)
  target_compile_definitions(fault_sweep PRIVATE TEST_WITH_CLFFT)
  rerun(signal fft_engine_test clfft CLVSIP_FFT=clfft)
  rerun(signal fft_padding_test clfft CLVSIP_FFT=clfft)
  rerun(arrays along_test clfft CLVSIP_FFT=clfft)
endif()

set(small_device CLVSIP_LIMITS=local_memory=8192,work_group=64)
rerun(signal fft_engine_test small_device ${small_device})
rerun(signal fir_test small_device ${small_device})
rerun(signal outlier_test small_device ${small_device})
rerun(limits work_group_test groups_of_32 CLVSIP_LIMITS=work_group=32)
rerun(limits work_group_test groups_of_1 CLVSIP_LIMITS=work_group=1)
rerun(faults huge_test wide_index CLVSIP_LIMITS=narrow_index=0)
add_test(NAME linalg/solve_test/small_device COMMAND test_linalg "[launch_shapes]")
set_tests_properties(linalg/solve_test/small_device PROPERTIES
  LABELS "small_device;full"
  ENVIRONMENT "${small_device};${kernel_cache}")
add_test(NAME linalg/decompose_test/small_device COMMAND test_linalg "[decomposition_shapes]")
set_tests_properties(linalg/decompose_test/small_device PROPERTIES
  LABELS "small_device;full"
  ENVIRONMENT "${small_device};${kernel_cache}")
rerun(linalg decompose_test nvidia ${nvidia})
rerun(filters multichannel_test avx2 "CLVSIP_SIMD=avx2;CLVSIP_THREADS=5")
rerun(runtime cpu_loops_test avx2 CLVSIP_SIMD=avx2)
rerun(runtime cpu_loops_test portable CLVSIP_SIMD=portable)
rerun(math rounding_test avx2 CLVSIP_SIMD=avx2)
rerun(math rounding_test portable CLVSIP_SIMD=portable)
foreach(stem host_fft_test host_sums_test)
  rerun(signal ${stem} avx2 "CLVSIP_SIMD=avx2;CLVSIP_THREADS=5")
  rerun(signal ${stem} portable "CLVSIP_SIMD=portable;CLVSIP_THREADS=1")
endforeach()

# PoCL shares the host's memory, and a graphics card does not.
set(own_memory CLVSIP_LIMITS=shared_memory=0 CLVSIP_THREADS=2)
set_property(TEST memory/transfers_test APPEND PROPERTY ENVIRONMENT ${own_memory})
rerun(blocks dda_sync_test own_memory "${own_memory}")
rerun(embedding streaming_test own_memory "${own_memory}")
rerun(interop application_test own_memory "${own_memory}")
rerun(linalg decompose_test own_memory "${own_memory}")
rerun(limits memory_test own_memory "${own_memory}")
rerun(runtime coherence_test own_memory "${own_memory}")
rerun(memory references_test own_memory "${own_memory}")
rerun(memory sharing_test own_memory "${own_memory}")
rerun(views dense_test own_memory "${own_memory}")

# These build no kernel of their own, and nothing else in the usual suite catches their faults.
set_property(TEST
  blocks/dda_sync_test/own_memory runtime/coherence_test/own_memory views/dense_test/own_memory
  memory/references_test/own_memory memory/sharing_test/own_memory
  signal/host_fft_test/portable signal/host_fft_test/avx2
  PROPERTY LABELS "")

add_subdirectory(install)

# docs/dev/optional-checks.md says how to install these.
foreach(driver pocl7 intel mesa)
  add_test(NAME drivers/${driver} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/drivers/sample" ${driver}
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  set_tests_properties(drivers/${driver} PROPERTIES
    SKIP_RETURN_CODE 77 LABELS full ENVIRONMENT "${kernel_cache}")
endforeach()

if(CLVSIP_BUILD_PYTHON)
  get_directory_property(python DIRECTORY ../python DEFINITION Python_EXECUTABLE)
  add_test(NAME python COMMAND "${python}" -B -m pytest -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(python PROPERTIES ENVIRONMENT "${kernel_cache};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()

foreach(check layers links)
  add_test(NAME compile/${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile/${check}")
endforeach()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME arm/neon COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/arm/neon.py"
    "${CMAKE_OBJDUMP}" $<TARGET_FILE:clvsip>)
endif()

# What a user's compiler makes of the headers.
find_program(CLVSIP_GCC NAMES g++)
find_program(CLVSIP_CLANG NAMES clang++-19 clang++)
foreach(compiler GCC CLANG)
  string(TOLOWER ${compiler} name)
  foreach(check headers diagnostics)
    add_test(NAME compile/${check}/${name}
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile/${check}" "${CLVSIP_${compiler}}")
    set_tests_properties(compile/${check}/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS compile)
  endforeach()
endforeach()

function(check_page name)
  add_test(NAME docs/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile/page"
    "${CMAKE_CXX_COMPILER}" "${PROJECT_BINARY_DIR}" ${name} ${ARGN})
  set_tests_properties(docs/${name} PROPERTIES
    ENVIRONMENT "${kernel_cache};${compile_once}")
endfunction()
check_page(tutorial)
check_page(fusion)
check_page(loops)
set_property(TEST docs/fusion docs/loops APPEND PROPERTY ENVIRONMENT CLVSIP_BACKEND=cpu CLVSIP_TRACE=1)
check_page(arrays)
check_page(linalg)
check_page(filters)
check_page(images)
check_page(angles)
check_page(sar)
check_page(parallel)
check_page(embedding "${OpenCL_LIBRARY}")
add_test(NAME docs/reference
  COMMAND python3 "${PROJECT_SOURCE_DIR}/docs/reference/public_headers.py" public_headers)

add_executable(oclgrind_kernels oclgrind/kernels.cpp oclgrind/driver.cpp)
target_link_libraries(oclgrind_kernels PRIVATE test_support OpenCL::OpenCL ${CMAKE_DL_LIBS})

# scripts/fuzz links this. It is built here so that it is checked like the rest.
add_library(fuzz_readers OBJECT fuzz/readers.cpp)
target_link_libraries(fuzz_readers PRIVATE clvsip::clvsip PNG::PNG)
target_compile_options(fuzz_readers PRIVATE -O0)

# Programs that the tests start, for what is decided once in a process.
file(GLOB programs CONFIGURE_DEPENDS programs/*.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE clvsip::clvsip OpenMP::OpenMP_CXX)
  target_compile_options(${name} PRIVATE -O1)
endforeach()
target_link_libraries(miscompiling_probe PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_link_libraries(solver_probe PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(contracting_probe PRIVATE
  -O3 -ffp-contract=fast $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mfma>)
