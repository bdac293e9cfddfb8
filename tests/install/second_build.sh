# Sourced after common.sh by the checks that build clVSIP again. Compiling it takes minutes, so they
# take the first build's objects, and show that they would have compiled them in the same way.
# shellcheck shell=bash disable=SC2034,SC2154

second_build_options=(
  "-DCMAKE_CXX_COMPILER_LAUNCHER=$checkout/tests/install/copy_object;$build"
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
for name in CMAKE_BUILD_TYPE CLVSIP_{COMPILE_BY_FOLDER,WERROR,WITH_CLFFT,WITH_MPI} MPI_CXX_COMPILER; do
  second_build_options+=("-D$name=$(setting $name)")
done

# Copies the checkout as it stands, changes included, to $1.
copy_checkout() {
  mkdir "$1"
  cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,examples,include,kernels,src,tests,tools} "$1"
}

# library_commands BUILD: its compile lines for the library, without its own paths.
library_commands() {
  local build=$1
  grep '"command".*/clvsip\.dir/' "$build/compile_commands.json" | tr -d '\\"' |
    sed -e 's/ -o [^ ]*//' -e 's/ -Dclvsip_EXPORTS//' -e 's/  */ /g' \
      -e "s|$(setting clVSIP_BINARY_DIR)|BINARY|g" -e "s|$(setting clVSIP_SOURCE_DIR)|SOURCE|g" | sort
}

expect_same_commands() {
  library_commands "$build" >first_commands
  library_commands "$1" | diff first_commands - || fail "the library is compiled differently"
}
