find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.11 or later, with its headers (python3-dev)")
endif()
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
find_package(fmt REQUIRED)

# The package is put together here, so that it can be imported with no install.
set(package "${CMAKE_CURRENT_BINARY_DIR}/clvsip")
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/clvsip" clvsip/*.py clvsip/py.typed)
foreach(name IN LISTS modules)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/clvsip/${name}" "${package}/${name}" SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(_core PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(_core PRIVATE clvsip::clvsip fmt::fmt)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
clvsip_compile_by_folder(_core)

nanobind_add_stub(core_stub MODULE _core PYTHON_PATH "${package}" DEPENDS _core OUTPUT "${package}/_core.pyi")

install(TARGETS _core LIBRARY DESTINATION clvsip COMPONENT python EXCLUDE_FROM_ALL)
install(FILES "${package}/_core.pyi" DESTINATION clvsip COMPONENT python EXCLUDE_FROM_ALL)
