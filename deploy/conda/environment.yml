# Everything that builds and tests deme, for people without root. See docs/installing.md.
name: deme
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - nodejs>=18.18
  - pkg-config
  - cairo
  - cli11
  - cpp-httplib
  - fonts-conda-forge
  - giflib
  - icu
  - libabseil
  - libboost-headers
  - libgrpc
  - libhwy
  - libprotobuf
  - libsqlite
  - libzip
  - nlohmann_json
  - openssl
  - prometheus-cpp
  - spdlog
  - xxhash
  - yaml-cpp
  - zlib
  # For the tests and benchmarks.
  - benchmark
  - gmock
  - gtest
  - python>=3.11
