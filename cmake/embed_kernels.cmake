# Writes OUTPUT, a C++ file that defines a string for each OpenCL C file in KERNELS.
set(text "#include \"codegen/kernel_files.hpp\"\n\nnamespace vsip::impl::codegen::files\n{\n\n")
foreach(path IN LISTS KERNELS)
  cmake_path(GET path STEM name)
  file(READ "${path}" source)
  string(APPEND text "constinit std::string_view const ${name} = R\"cl(${source})cl\";\n\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}}\n")
