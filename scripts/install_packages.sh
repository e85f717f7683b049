#!/bin/bash
# install_packages.sh GROUP...: installs those of the groups' Debian packages that are missing.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This needs Debian's apt-get. README.md has a route through conda for other systems." >&2
  exit 1
fi

missing=()
while read -r group packages; do
  [[ -n $group && " $* " == *" $group "* ]] || continue
  for package in $packages; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed ]] || missing+=("$package")
  done
done <"$(dirname "$0")/debian-packages.txt"
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "That needs root, and there is no sudo. README.md has a route through conda." >&2
    exit 1
  fi
  as_root=(sudo)
fi
"${as_root[@]}" apt-get update -q
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -q -y --no-install-recommends "${missing[@]}"
