# A project that wants only the layout algebra, and needs no CUDA Toolkit for it.
cmake_minimum_required(VERSION 3.25)
project(HostConsumer LANGUAGES CXX)

if(TILEWRIGHT_GIT)
  include(FetchContent)
  FetchContent_Declare(Tilewright GIT_REPOSITORY "${TILEWRIGHT_GIT}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
endif()
find_package(Tilewright 0.1 REQUIRED COMPONENTS tiles ${MORE_COMPONENTS})

add_executable(layouts layouts.cpp)
target_link_libraries(layouts PRIVATE tilewright::tiles)
