set(handheld fp64=0,local_memory=16384,work_group=64,memory=268435456,shared_memory=0)
set(line_by_line_sar_arguments 128 256 4)

# Each example checks its own answer, so it is also a test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE clvsip::clvsip)
  foreach(backend cpu opencl)
    add_test(NAME examples/${name}/${backend} COMMAND ${name} ${${name}_arguments})
    set_tests_properties(examples/${name}/${backend} PROPERTIES
      ENVIRONMENT "CLVSIP_BACKEND=${backend};${kernel_cache}")
  endforeach()
endforeach()

target_link_libraries(c_pulse_compression PRIVATE m)
find_package(OpenCL REQUIRED)
target_link_libraries(streaming_radar PRIVATE OpenCL::OpenCL)

# These have many kernels, so PoCL compiles them only once, as it does for the tests.
foreach(name edges heat local_dimming mass_transport multigrid optical_flow)
  add_test(NAME examples/${name}/small_device COMMAND ${name} -o ${name}_small_device.png)
  set_tests_properties(examples/${name}/small_device PROPERTIES
    LABELS "small_device;full"
    ENVIRONMENT "CLVSIP_BACKEND=opencl;CLVSIP_TRACE=1;CLVSIP_LIMITS=${handheld};${kernel_cache}"
    FAIL_REGULAR_EXPRESSION "clvsip: fallback")
  set_property(TEST examples/${name}/opencl examples/${name}/small_device
    APPEND PROPERTY ENVIRONMENT ${compile_once})
endforeach()
