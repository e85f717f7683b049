# Everything that building mgmoments and its Python module needs, without root.
name: mgmoments
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config  # or the system's would lead CMake to the system's OpenSSL
  - cli11
  - eigen
  - fmt
  - hdf5>=1.10.7,!=1.12.0
  - libboost-devel
  - libhwy
  - nlohmann_json
  - openssl
  - pugixml
  - tomlplusplus
  - python>=3.11
  - pip
  - numpy
  - scipy
  - pybind11
  - scikit-build-core
