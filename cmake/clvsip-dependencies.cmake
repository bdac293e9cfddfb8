# Finds the libraries that clVSIP links, for its own build and for users of the static library.
# Defines clvsip::dependencies, or else sets clvsip_NOT_FOUND_MESSAGE.
# The cache may be another project's, so the entries that we name begin with CLVSIP_.
function(clvsip_find_dependencies)
  set(missing "")
  set(libraries fmt::fmt OpenCL::OpenCL PNG::PNG Threads::Threads PkgConfig::CLVSIP_clblast
                ${CMAKE_DL_LIBS} "$<$<LINK_LANGUAGE:C>:stdc++;m>")
  foreach(package fmt OpenCL PkgConfig PNG Threads)
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
      list(APPEND missing ${package})
    endif()
  endforeach()

  if(PkgConfig_FOUND)
    pkg_check_modules(CLVSIP_clblast QUIET IMPORTED_TARGET clblast)
  endif()
  if(NOT CLVSIP_clblast_FOUND)
    list(APPEND missing clblast)
  endif()

  unset(clvsip_NOT_FOUND_MESSAGE PARENT_SCOPE)
  if(missing)
    list(JOIN missing ", " missing)
    set(clvsip_NOT_FOUND_MESSAGE "clVSIP needs the development files of: ${missing}" PARENT_SCOPE)
  elseif(NOT TARGET clvsip::dependencies)
    add_library(clvsip::dependencies INTERFACE IMPORTED)
    target_link_libraries(clvsip::dependencies INTERFACE ${libraries})
  endif()
endfunction()
