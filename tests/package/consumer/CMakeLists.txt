# A project outside Tilewright. Configure it with -DCMAKE_PREFIX_PATH=PREFIX, or with -DTILEWRIGHT_GIT=URL.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "Machine code and PTX for these cards")
project(Consumer LANGUAGES CXX CUDA)

if(TILEWRIGHT_GIT)
  include(FetchContent)
  FetchContent_Declare(Tilewright GIT_REPOSITORY "${TILEWRIGHT_GIT}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
endif()
find_package(Tilewright 0.1 REQUIRED)

# The finished kernels, called from plain C++.
add_executable(layers layers.cpp)
target_link_libraries(layers PRIVATE tilewright::kernels)

# A kernel of our own, written with the headers. The simulator needs the shared runtime.
add_executable(transpose transpose.cu)
target_link_libraries(transpose PRIVATE tilewright::tiles)
set_target_properties(transpose PROPERTIES CUDA_RUNTIME_LIBRARY Shared)

enable_testing()
foreach(program IN ITEMS layers transpose)
  add_test(NAME ${program}_on_gpu COMMAND ${program})
  if(TARGET tilewright::tw)
    add_test(NAME ${program}_simulated COMMAND tilewright::tw sim -- $<TARGET_FILE:${program}>)
  endif()
endforeach()
