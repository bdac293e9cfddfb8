# Each example checks its own answer, so it is also a test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE clvsip::clvsip)
  foreach(backend cpu opencl)
    add_test(NAME examples/${name}/${backend} COMMAND ${name})
    set_tests_properties(examples/${name}/${backend} PROPERTIES
      ENVIRONMENT "CLVSIP_BACKEND=${backend};CLVSIP_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
  endforeach()
endforeach()

find_package(OpenCL REQUIRED)
target_link_libraries(streaming_radar PRIVATE OpenCL::OpenCL)
