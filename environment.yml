# Everything that Tilewright can take from conda-forge. `./tw` reads the group named after each package and installs a
# group into .tw/<group> only when a command needs it and the system lacks it.
name: tilewright
channels:
  - conda-forge
dependencies:
  - cli11=2.6.2  # libraries
  - doctest=2.4.12  # libraries
  - fmt=12.2.0  # libraries
  - lz4-c=1.9.4  # libraries
  - lz4-c-static=1.9.4  # libraries
  - nlohmann_json=3.12.0  # libraries
  - reproc=14.2.8.post0  # libraries
  - reproc-cpp=14.2.8.post0  # libraries
  - tomlplusplus=3.3.0  # libraries
  - zstd=1.5.7  # libraries
  - zstd-static=1.5.7  # libraries
  - cmake=4.4.3  # cmake
  - ninja=1.13.2  # ninja
  - gxx_impl_linux-64=13.4.0  # compiler
  - cuda-version=13.0  # cuda
  - cuda-nvcc-impl=13.0.88  # cuda
  - cuda-cudart-dev=13.0.96  # cuda
  - cuda-driver-dev=13.0.96  # cuda
  - libcublas-dev=13.1.0.3  # cublas-headers
  - libcublas=13.1.0.3  # cublas
  - libcudnn=9.20.0.48  # cudnn
  - cuda-nvrtc=13.0.88  # cudnn
  - cutlass=4.3.5  # cutlass
  - miniz=3.1.1  # zip
  - bubblewrap=0.11.1  # sandbox
  - breathe=4.36.0  # docs
  - doxygen=1.13.2  # docs
  - furo=2024.8.6  # docs
  - myst-parser=4.0.1  # docs
  - python=3.12  # docs
  - sphinx=8.2.3  # docs
  - sphinx-copybutton=0.5.2  # docs
  - pytorch=2.10.0=cpu_generic*  # torch
  - python=3.12  # torch
  - numpy=2.5.4  # torch
  - pip=26.2.1  # torch
  - scikit-build-core=1.1.1  # torch
  - clang-format=22.1.0  # lint
  - clang-tools=22.1.0  # lint
  - clang=22.1.0  # lint
  - shellcheck=0.11.0  # script-lint
  - mypy=2.3.0  # script-lint
  - ruff=0.16.9  # script-lint
