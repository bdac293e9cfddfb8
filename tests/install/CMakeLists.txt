# These check files and link lines, in which a sanitizer has nothing to find.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

set_property(TARGET clvsip PROPERTY EXPORT_COMPILE_COMMANDS ON)
foreach(check package prefix python static subproject)
  add_test(NAME install/${check}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${check}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(install/${check} PROPERTIES
    SKIP_RETURN_CODE 77
    LABELS full
    ENVIRONMENT "${kernel_cache};${compile_once}")
endforeach()
