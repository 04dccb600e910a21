# Language level, output folders and the warnings that every target of ours links as tw::warnings.

# A warning that a newer compiler has learnt must not stop a reader, so errors are for CI and for GCC 12, which CI uses.
# They never stop a project that only uses the libraries.
set(strict OFF)
if(TW_WORKBOOK AND (DEFINED ENV{CI} OR (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")))
  set(strict ON)
endif()
option(TW_WERROR "Treat compiler warnings as errors" ${strict})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Assertions stay on: they are part of what a reader learns from.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# build/bin and build/sim find their libraries relative to themselves, so they can be copied to another machine.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# RUNPATH, unlike RPATH, yields to LD_LIBRARY_PATH, which is how the simulator replaces the CUDA runtime.
add_link_options(LINKER:--enable-new-dtags LINKER:--as-needed)

add_library(tw_warnings INTERFACE)
add_library(tw::warnings ALIAS tw_warnings)
target_compile_options(tw_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wnon-virtual-dtor;-Wimplicit-fallthrough>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
if(TW_WERROR)
  target_compile_options(tw_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
