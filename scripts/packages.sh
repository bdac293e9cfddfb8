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
