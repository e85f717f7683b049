#!/bin/bash
# Installs what the tests need, builds them and runs them. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
# CMake looks for libraries along PATH, where a conda installation would hide Debian's.
export PATH=/usr/sbin:/usr/bin:/sbin:/bin

scripts/install_packages.sh build test
# Debian's modules need Debian's Python, even in a virtual environment.
cmake --preset release -DMGMOMENTS_TESTS=ON -DMGMOMENTS_PYTHON=ON \
  -DPython_EXECUTABLE=/usr/bin/python3
cmake --build --preset release
ctest --preset release --parallel "$(nproc)" "$@"
