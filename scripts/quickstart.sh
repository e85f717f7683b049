#!/bin/bash
# Installs what the build needs, builds the program, and prints the paper's comparison.
set -euo pipefail
cd "$(dirname "$0")/.."
# CMake looks for libraries along PATH, where a conda installation would hide Debian's.
export PATH=/usr/sbin:/usr/bin:/sbin:/bin

scripts/install_packages.sh build
cmake --preset release
cmake --build --preset release --target mgmoments
build/release/mgmoments run configs/paper.toml -o results/paper
