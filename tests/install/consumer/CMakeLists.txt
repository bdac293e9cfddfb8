# A user's project. The checks copy it out of the checkout, and add examples/radar_demo.cpp.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
enable_testing()

if(ROUTE STREQUAL "find_package")
  # A project that was written for an earlier release is served.
  find_package(clvsip 0.0.1 REQUIRED)
  find_package(clvsip ${VERSION} EXACT REQUIRED)
elseif(ROUTE STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(clvsip GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(clvsip)
elseif(ROUTE STREQUAL "stand_in")
  # All that clVSIP may change in a project that fetches it.
  add_library(stand_in INTERFACE)
  add_library(clvsip::clvsip ALIAS stand_in)
  target_include_directories(stand_in INTERFACE "${PROJECT_BINARY_DIR}/_deps/clvsip-src/include")
  target_compile_features(stand_in INTERFACE cxx_std_20)
endif()

add_executable(radar radar_demo.cpp lifetime.cpp version.cpp)
target_link_libraries(radar PRIVATE clvsip::clvsip)
target_compile_options(radar PRIVATE -O0)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS "PACKAGE_VERSION=\"${VERSION}\"")
install(TARGETS radar)

add_executable(ranks ranks.cpp)
target_link_libraries(ranks PRIVATE clvsip::clvsip)

# This one does not use clVSIP.
file(CONFIGURE OUTPUT bystander.cpp CONTENT "")
add_library(bystander STATIC bystander.cpp)
