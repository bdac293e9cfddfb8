# Writes kernel_files.hpp and kernel_files.cpp, with a string for each OpenCL C file in KERNELS.
set(opening "namespace vsip::impl::codegen::files\n{\n\n")
set(header "#pragma once\n\n#include <string_view>\n\n${opening}")
set(source "#include \"kernel_files.hpp\"\n\n${opening}")
foreach(path IN LISTS KERNELS)
  cmake_path(GET path STEM name)
  file(READ "${path}" text)
  string(APPEND header "extern std::string_view const ${name};\n")
  string(APPEND source "constinit std::string_view const ${name} = R\"cl(${text})cl\";\n\n")
endforeach()
# The header keeps its date unless it changes, so editing a kernel recompiles one file.
file(CONFIGURE OUTPUT kernel_files.hpp CONTENT "${header}\n}\n")
file(WRITE kernel_files.cpp "${source}}\n")
