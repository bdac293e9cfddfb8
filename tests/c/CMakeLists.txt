add_library(c_checks OBJECT checks/profile.c)
target_include_directories(c_checks PRIVATE ..)
target_link_libraries(c_checks PRIVATE clvsip::clvsip)
target_compile_options(c_checks PRIVATE -O0)
target_link_libraries(test_c PRIVATE c_checks)
add_test(NAME c/coverage
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/coverage" "${CMAKE_C_COMPILER}" $<TARGET_FILE:clvsip>
          $<TARGET_OBJECTS:c_checks>)

add_test(NAME c/profile_test/doubles COMMAND test_c --filenames-as-tags "[#profile_test]")
set_tests_properties(c/profile_test/doubles PROPERTIES
  SKIP_RETURN_CODE 77
  TIMEOUT 1800
  LABELS full
  ENVIRONMENT "CLVSIP_TEST_DOUBLES=1;${kernel_cache}")

add_executable(c_misuse misuse.c)
target_link_libraries(c_misuse PRIVATE clvsip::clvsip)
add_dependencies(test_c c_misuse)
