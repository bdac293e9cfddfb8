find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# What `clvsip bench`, `clvsip tune`, benchmarks/ and their tests share.
file(GLOB sources CONFIGURE_DEPENDS measure/*.cpp clvsip/bench/*.cpp)
add_library(clvsip_measure STATIC ${sources})
target_include_directories(clvsip_measure PUBLIC . clvsip)
target_link_libraries(clvsip_measure PUBLIC clvsip::clvsip fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(clvsip_measure PUBLIC "CLVSIP_VERSION_TEXT=\"${PROJECT_VERSION}\"")
# clVSIP is measured as a user's program is commonly compiled.
set_property(SOURCE measure/library_job.cpp PROPERTY COMPILE_OPTIONS -O2)
set_property(SOURCE clvsip/bench/scalar_fir.cpp
  PROPERTY COMPILE_OPTIONS -O2 -fno-tree-vectorize -fno-tree-slp-vectorize)
clvsip_compile_by_folder(clvsip_measure)

file(GLOB sources CONFIGURE_DEPENDS clvsip/*.cpp clvsip/tune/*.cpp)
add_executable(clvsip_tool ${sources})
# For the table of launch shapes.
target_include_directories(clvsip_tool PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(clvsip_tool PRIVATE clvsip_measure CLI11::CLI11)
# CLI11 is slow to optimise, and gains nothing by it.
set_property(SOURCE clvsip/main.cpp PROPERTY COMPILE_OPTIONS -O0)
clvsip_compile_by_folder(clvsip_tool)

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(clvsip_tool PROPERTIES OUTPUT_NAME clvsip INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS clvsip_tool)
