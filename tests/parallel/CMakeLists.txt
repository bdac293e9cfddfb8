find_program(CLVSIP_MPIRUN NAMES mpirun.openmpi mpirun HINTS "${CLVSIP_MPI_PREFIX}/bin" REQUIRED)

add_executable(parallel_job job.cpp)
target_link_libraries(parallel_job PRIVATE clvsip::clvsip PkgConfig::CLVSIP_MPI)
target_compile_options(parallel_job PRIVATE -O0)
add_dependencies(test_parallel parallel_job distributed_radar)
target_compile_definitions(test_parallel PRIVATE "TEST_MPIRUN=\"${CLVSIP_MPIRUN}\"")

foreach(ranks 1 2 3 4)
  add_test(NAME parallel/ranks/${ranks}
    COMMAND "${CLVSIP_MPIRUN}" --allow-run-as-root --oversubscribe --bind-to none
            --mca mpi_yield_when_idle 1 -n ${ranks}
            $<TARGET_FILE:test_parallel> --filenames-as-tags --order decl "~[#job_test]")
  set_tests_properties(parallel/ranks/${ranks} PROPERTIES
    TIMEOUT 900
    ${mpi_properties}
    ENVIRONMENT "${kernel_cache}")
endforeach()
