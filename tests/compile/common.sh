# Sourced by the checks in this folder, whose first argument is a compiler.
# shellcheck shell=bash disable=SC2034

compiler=$1
if ! command -v "$compiler" >/dev/null; then
  echo "skipped: this compiler is not installed ($compiler)"
  exit 77
fi

root=$(cd "$(dirname "$0")/../.." && pwd)
flags=(-std=c++20 -Wall -Wextra -Werror -I"$root/include")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
