# Sourced by the checks in this folder, whose argument is a finished build.
# Enters a scratch directory that holds a user's project.
# shellcheck shell=bash disable=SC2034

checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)

setting() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

version=$(setting CMAKE_PROJECT_VERSION)
CXX=$(setting CMAKE_CXX_COMPILER)
CXXFLAGS=$(setting CMAKE_CXX_FLAGS)
export CXX CXXFLAGS CMAKE_GENERATOR=Ninja

work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp -r "$checkout"/tests/install/{,c_}consumer .
cp "$checkout/examples/c_pulse_compression.c" c_consumer
cp "$checkout/examples/radar_demo.cpp" consumer

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip_without() {
  hash "$@" || exit 77
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$*"$'\n'"$output"
}

# expect PATTERN TEXT: a whole line of the text matches.
expect() {
  grep -Ex -- "$1" <<<"$2" || fail "no line '$1' in:"$'\n'"$2"
}

# The shared libraries that the given binaries name.
needed() { objdump -p "$@" | awk '$1 == "NEEDED" { print $2 }' | sort -u; }

# Points CMake and pkg-config at the prefix $1.
use_prefix() {
  libdir=$1/$(setting CMAKE_INSTALL_LIBDIR)
  export CMAKE_PREFIX_PATH=$1:${CMAKE_PREFIX_PATH:-}
  export PKG_CONFIG_PATH=$libdir/pkgconfig:${PKG_CONFIG_PATH:-}
  if grep -rlIF -e "$work" -e "$checkout/" -e "$build/" "$1"; then
    fail "those files name the place where they were built or installed"
  fi
  expect "clvsip $version" "$("$1/bin/clvsip" --version)"
}

# Installs the build in $1, and moves it to ./prefix.
install_and_move() {
  quietly cmake --install "$1" --prefix "$work/first"
  mv first prefix
  use_prefix "$work/prefix"
}

run_radar() {
  local backend output
  for backend in cpu opencl; do
    output=$(CLVSIP_BACKEND=$backend "$1" map.png) || fail "$1 on $backend: $output"
    expect 'before main: 9' "$output"
    expect 'Found 4 of 4 targets.*' "$output"
    [[ $backend == cpu ]] || expect 'Kernel launches: [1-9][0-9]*' "$output"
    expect 'after main: 81' "$output"
  done
}

has_mpi() { compgen -G "$build/lib/libclvsip-mpi-*" >/dev/null; }

on_two_ranks() { "$checkout/tests/parallel/launch" "$(setting MPIEXEC_EXECUTABLE)" -n 2 "$1" 2>&1; }

# The program $1 finds the MPI module.
run_ranks() {
  ! has_mpi || expect '2 processors' "$(on_two_ranks "$1")"
}

# Removes the installed MPI module, which the program $1 then misses only if it has several ranks.
run_without_module() {
  has_mpi || return 0
  rm "$libdir"/libclvsip-mpi-*
  expect '1 processors' "$("$1")"
  expect ".*started 2 ranks, but clVSIP's module libclvsip-mpi-$version.so cannot be loaded.*" \
    "$(on_two_ranks "$1")"
}

# by_find_package [CMAKE_OPTION...]
by_find_package() {
  quietly cmake -S consumer -B found -DROUTE=find_package -DVERSION="$version" "$@"
  quietly cmake --build found
  run_radar found/radar
  run_ranks found/ranks
}

# compile_with_pkg_config COMPILER_ARGUMENT...
compile_with_pkg_config() {
  # shellcheck disable=SC2046,SC2086
  "$CXX" $CXXFLAGS -std=c++20 -Wall -Wextra -Werror "$@" $(pkg-config --cflags --libs clvsip)
}

# Builds and runs the C example with a C compiler alone, through pkg-config and find_package.
from_c() {
  local cc
  cc=$(setting CMAKE_C_COMPILER)
  # shellcheck disable=SC2046
  "$cc" -std=c99 -pedantic -Wall -Wextra -Werror c_consumer/*.c $(pkg-config --cflags --libs clvsip) \
    -lm -o c_program
  expect 'Echo at 100, .*' "$(./c_program)"
  CC=$cc quietly cmake -S c_consumer -B c_found
  quietly cmake --build c_found
  expect 'Echo at 100, .*' "$(c_found/compress)"
}

# Builds and runs the README's pulse compression.
by_pkg_config() {
  expect "$version" "$(pkg-config --modversion clvsip)"
  # shellcheck disable=SC2016
  awk '/^```cpp/ && !seen { seen = 1; inside = 1; next } /^```/ { inside = 0 } inside' \
    "$checkout/README.md" >readme.cpp
  compile_with_pkg_config readme.cpp -o readme
  expect 'echo at 300' "$(./readme)"
  compile_with_pkg_config consumer/ranks.cpp -o ranks
  run_ranks ./ranks
}
