find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(clvsip_tool clvsip/main.cpp clvsip/devices.cpp clvsip/radar.cpp clvsip/report.cpp)
target_link_libraries(clvsip_tool PRIVATE clvsip::clvsip CLI11::CLI11 fmt::fmt)
target_compile_definitions(clvsip_tool PRIVATE "CLVSIP_VERSION_TEXT=\"${PROJECT_VERSION}\"")

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(clvsip_tool PROPERTIES OUTPUT_NAME clvsip INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS clvsip_tool)
