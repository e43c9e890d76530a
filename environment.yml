# Everything that the build needs, for systems without apt. docs/cpp.md has the commands.
name: ilsvm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc>=16
  - gxx>=16
  - cmake>=4.4
  - ninja
  - pkg-config
  - cli11=2.3
  - eigen=3.4
  - fast_float
  - fmt=9
  - hdf5
  - icu
  - libarchive
  - libboost-headers
  - libcurl
  - libmatio
  - libpng
  - nlohmann_json
  - onednn=*=omp*
  - openssl
  - pugixml
  - yaml-cpp
  - zlib
  - python>=3.10
  - pip
