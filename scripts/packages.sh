# Sourced by the other scripts: installs what they need on Debian or Ubuntu.
# shellcheck shell=bash disable=SC2034

build_packages=(
  g++ cmake ninja-build ccache pkg-config
  ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd libclblast-dev libclfft-dev
  libboost-dev libeigen3-dev libfmt-dev libcli11-dev nlohmann-json3-dev libpng-dev
  libopenblas-dev libopenmpi-dev openmpi-bin
)
test_packages=(
  catch2 clang-19 dpkg-dev file git python3 python3-dev python3-venv
  libfftw3-dev libvkfft-dev 'libvolk-dev|libvolk2-dev'
)
python_test_packages=(nanobind==3.1.0 numpy==2.4.6 pytest==9.2.0 scipy==1.17.1)
# clang-tidy 22 skips system headers, which halves its time. Ubuntu 24.04 does not have it.
lint_packages=(clang-format-19 'clang-tidy-22|clang-tidy-19' python3-venv)
python_lint_packages=(mypy==2.5.0 numpy==2.4.6 ruff==0.17.8)
docs_packages=(cpp doxygen python3)
arm_host_packages=(g++-aarch64-linux-gnu qemu-user cmake ninja-build ccache pkg-config python3)
arm_target_packages=(
  libstdc++-12-dev ocl-icd-opencl-dev opencl-clhpp-headers libclblast-dev
  libboost-dev libeigen3-dev libfmt-dev libcli11-dev nlohmann-json3-dev libpng-dev
  libopenblas-dev catch2
)

# Installs those of the named packages that are missing, and says which. Of A|B, either serves.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of: $*" >&2
    return
  fi

  local package names missing=() as_root=()
  for package in "$@"; do
    IFS='|' read -ra names <<<"$package"
    grep -qx installed <(dpkg-query --show --showformat='${db:Status-Status}\n' "${names[@]}" 2>/dev/null) ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get satisfy -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the named PyPI packages in the virtual environment $1, unless it has just those.
install_in_venv() {
  local venv=$1 wanted=${*:2}
  [[ -f $venv/installed && $(<"$venv/installed") == "$wanted" ]] && return

  echo "Installing in $venv: $wanted"
  python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "${@:2}"
  echo "$wanted" >"$venv/installed"
}

# Unpacks the named arm64 packages and their dependencies in the folder $1, unless it has just those.
# apt keeps its lists in there too, so the machine's own packages and architectures stay as they are.
unpack_arm64() {
  local root wanted=${*:2} file
  root=$(realpath -m "$1")
  [[ -f $root/installed && $(<"$root/installed") == "$wanted" ]] && return

  echo "Unpacking in $1: $wanted"
  rm -rf "$root"
  mkdir -p "$root"/apt/{lists,archives}/partial
  touch "$root/apt/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State="$root/apt" -o Dir::State::status="$root/apt/status" -o Dir::Cache="$root/apt"
    -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends "${@:2}"
  for file in "$root"/apt/archives/*.deb; do
    dpkg-deb --extract "$file" "$root"
  done
  rm -r "$root/apt"

  # An absolute link would lead to the machine's own files.
  find "$root" -type l -lname '/*' -print0 | while IFS= read -rd '' file; do
    ln -sfnr "$root$(readlink "$file")" "$file"
  done
  # An installation would make these links, with update-alternatives.
  ln -sr "$root"/usr/lib/aarch64-linux-gnu/{openblas-pthread/lib*.so*,}
  echo "$wanted" >"$root/installed"
}
