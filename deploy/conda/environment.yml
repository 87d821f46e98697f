# Everything that builds and tests deme, on any Linux and without root. See docs/installing.md.
name: deme
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The C library to compile against, by processor family. Rocky Linux 8 has this one.
  - sysroot_linux-64=2.28
  - sysroot_linux-aarch64=2.28
  - binutils
  - c-compiler
  - cxx-compiler
  - ccache
  - cmake>=3.25
  - mold
  - ninja
  - nodejs>=18.18
  - pip
  - pkg-config
  - python>=3.11,<3.15
  - cairo
  - cli11
  - cpp-httplib
  - fonts-conda-forge
  - freetype # It has the licence texts of Cairo's libfreetype6.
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
