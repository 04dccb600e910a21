# Fails where the module of CMake 3.25.1 does with CUDA 13, whichever CMake runs the tests.
include("${CMAKE_ROOT}/Modules/FindCUDAToolkit.cmake")
if(CMAKE_MINIMUM_REQUIRED_VERSION VERSION_GREATER_EQUAL 3.25 AND NOT TARGET CUDA::nvToolsExt)
  message(FATAL_ERROR "set_property could not find TARGET CUDA::nvToolsExt")
endif()
