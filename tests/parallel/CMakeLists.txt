find_package(MPI REQUIRED COMPONENTS CXX)

function(add_job_program name mpi)
  add_executable(${name} job.cpp)
  target_link_libraries(${name} PRIVATE clvsip::clvsip ${mpi})
  target_compile_options(${name} PRIVATE -O0)
  add_dependencies(test_parallel ${name})
endfunction()

set(any_device "~[#job_test]~[#device_test]")
function(add_ranks_test name mpiexec ranks labels filter)
  add_test(NAME ${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/launch" "${mpiexec}" -n ${ranks}
            $<TARGET_FILE:test_parallel> --filenames-as-tags --order decl "${filter}")
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 900
    LABELS "${labels}"
    ${mpi_properties}
    ENVIRONMENT "${kernel_cache}")
endfunction()

add_job_program(parallel_job MPI::MPI_CXX)
add_dependencies(test_parallel distributed_radar)
target_compile_definitions(test_parallel PRIVATE "TEST_MPIEXEC=\"${MPIEXEC_EXECUTABLE}\"")
foreach(ranks 1 2 3 4)
  add_ranks_test(parallel/ranks/${ranks} "${MPIEXEC_EXECUTABLE}" ${ranks} mpi "${any_device}")
endforeach()

# Only a device with memory of its own packs messages itself.
foreach(ranks 2 3 4)
  add_ranks_test(parallel/own_memory/${ranks} "${MPIEXEC_EXECUTABLE}" ${ranks} mpi "[#device_test]")
  set_property(TEST parallel/own_memory/${ranks} APPEND PROPERTY ENVIRONMENT CLVSIP_LIMITS=shared_memory=0)
endforeach()

# The same programs run under MPICH, with a second module that LD_LIBRARY_PATH puts first.
set(hints HINTS ENV CLVSIP_TEST_MPICH PATH_SUFFIXES)
find_program(CLVSIP_MPICH_MPIEXEC mpiexec.hydra ${hints} bin)
find_library(CLVSIP_MPICH_LIBRARY mpich ${hints} lib)
find_path(CLVSIP_MPICH_INCLUDE_DIR mpi_proto.h ${hints} include mpich)
set(reason "")
if(NOT (CLVSIP_MPICH_MPIEXEC AND CLVSIP_MPICH_LIBRARY AND CLVSIP_MPICH_INCLUDE_DIR))
  set(reason "MPICH is not installed, and CLVSIP_TEST_MPICH does not name its prefix")
elseif(EXISTS "${MPI_CXX_HEADER_DIR}/mpi_proto.h")
  set(reason "the other tests use MPICH already")
endif()
if(reason)
  add_test(NAME parallel/mpich COMMAND sh -c "echo 'SKIPPED: ${reason}' && exit 77")
  set_tests_properties(parallel/mpich PROPERTIES SKIP_RETURN_CODE 77 LABELS "mpi;full")
  return()
endif()

add_library(mpich INTERFACE IMPORTED)
target_include_directories(mpich INTERFACE "${CLVSIP_MPICH_INCLUDE_DIR}")
target_link_libraries(mpich INTERFACE "${CLVSIP_MPICH_LIBRARY}")
clvsip_add_mpi_module(mpich_module mpich)
add_job_program(mpich_job mpich)
add_dependencies(mpich_job mpich_module)
set_property(TARGET mpich_module PROPERTY LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
# These sources are linted once, with the first MPI.
set_property(TARGET mpich_module mpich_job PROPERTY EXPORT_COMPILE_COMMANDS OFF)

foreach(ranks 2 3)
  add_ranks_test(parallel/mpich/ranks/${ranks} "${CLVSIP_MPICH_MPIEXEC}" ${ranks} "mpi;full" "${any_device}")
endforeach()
add_test(NAME parallel/mpich/job_test COMMAND test_parallel --filenames-as-tags "[#job_test]")
add_test(NAME parallel/mpich/mismatch
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/mismatch" $<TARGET_FILE_DIR:mpich_job> "${MPIEXEC_EXECUTABLE}"
          "${CLVSIP_MPICH_MPIEXEC}" $<TARGET_FILE_DIR:mpich_module>)
set_tests_properties(parallel/mpich/job_test parallel/mpich/mismatch PROPERTIES
  TIMEOUT 900
  LABELS "mpi;full"
  ${mpi_properties})
set_property(TEST parallel/mpich/job_test PROPERTY ENVIRONMENT
  "${kernel_cache}" "TEST_MPIEXEC=${CLVSIP_MPICH_MPIEXEC}" TEST_MPI_JOB=mpich_job)
set_property(TEST parallel/mpich/job_test parallel/mpich/ranks/2 parallel/mpich/ranks/3
  APPEND PROPERTY ENVIRONMENT_MODIFICATION
  "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:mpich_module>")
