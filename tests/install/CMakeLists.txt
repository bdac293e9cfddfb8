cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

find_package(clvsip REQUIRED)
add_executable(consumer readme.cpp)
target_link_libraries(consumer PRIVATE clvsip::clvsip)
