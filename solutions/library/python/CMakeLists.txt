# What pip runs: it puts libtilewright.so into the Python package.
cmake_minimum_required(VERSION 3.25)
project(TilewrightPython LANGUAGES NONE)

set(TW_LIBRARY "" CACHE FILEPATH "A libtilewright.so to put into the package, in place of compiling one")

if(TW_LIBRARY)
  if(NOT EXISTS "${TW_LIBRARY}")
    message(FATAL_ERROR "TW_LIBRARY is ${TW_LIBRARY}, and there is no such file")
  endif()
  file(REAL_PATH "${TW_LIBRARY}" library)
else()
  set(TW_WORKBOOK OFF)
  add_subdirectory(../../.. tilewright)
  # The package loads the CUDA runtime by itself, so no folder of this machine belongs in the library.
  set_target_properties(tw_kernels PROPERTIES SKIP_BUILD_RPATH ON)
  add_custom_target(wheel_library ALL DEPENDS tw_kernels)
  set(library "$<TARGET_FILE:tw_kernels>")
endif()
install(PROGRAMS "${library}" DESTINATION tilewright RENAME libtilewright.so COMPONENT python)
