# Two repairs to CMake 3.25.1, which Debian 12 has. The installed package makes them too.

# It does not know nvcc's flag for C++20. The cache carries that to every target that links the headers, in any folder.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
endif()

# For a project that requires 3.25 it marks nvToolsExt as deprecated, and fails, since CUDA 13 has no such library.
macro(tw_find_cuda_toolkit)
  set(_tilewright_minimum "${CMAKE_MINIMUM_REQUIRED_VERSION}")
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  find_package(CUDAToolkit 13 ${ARGN})
  set(CMAKE_MINIMUM_REQUIRED_VERSION "${_tilewright_minimum}")
endmacro()
