# Most of a small file's compile time goes to the standard headers, so a target's files in one
# folder are compiled as one unit. Their private names must therefore differ.
# A file with options of its own stays alone, and so does one whose path matches EXCEPT.
function(clvsip_compile_by_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "")
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${CLVSIP_COMPILE_BY_FOLDER}
    UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE path)
    if(NOT (DEFINED arg_EXCEPT AND path MATCHES "${arg_EXCEPT}"))
      cmake_path(GET path PARENT_PATH folder)
      # These have folders of a few small files each.
      string(REGEX REPLACE "^(src/(codegen|ir|runtime))/.*" "\\1" folder "${folder}")
      string(REPLACE / _ group "${folder}")
      set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
