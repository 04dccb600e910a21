cmake_minimum_required(VERSION 3.25)
project(Tilewright VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Tile layouts, and GEMM and attention kernels built on them")

option(TW_WORKBOOK "Also build tw, the simulator, the exercises and the tests, which need other libraries"
       ${PROJECT_IS_TOP_LEVEL})
option(TW_INSTALL "Add the rules of cmake --install" ${PROJECT_IS_TOP_LEVEL})

# In front, since a project that includes this one may have modules of the same names.
list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/common/cmake")
include(Options)
set(parts include)
if(TW_WORKBOOK)
  include(Dependencies)
  include(Testing)
  list(APPEND parts sim harness review bench cli)
endif()
include(Cuda)

foreach(part IN LISTS parts)
  if(EXISTS "${PROJECT_SOURCE_DIR}/common/${part}/CMakeLists.txt" AND (TW_CUDA OR NOT part MATCHES "sim|review|bench"))
    add_subdirectory("common/${part}")
  endif()
endforeach()

if(EXISTS "${PROJECT_SOURCE_DIR}/solutions/library")  # A hand-out has none.
  if(TW_CUDA AND TW_INSTALL)
    add_subdirectory(solutions/library)
  elseif(TW_CUDA)
    add_subdirectory(solutions/library EXCLUDE_FROM_ALL)  # Its kernels take minutes, so only if something links them.
  endif()
  include(Package)
endif()

if(TW_WORKBOOK)
  include(Exercises)
  file(GLOB test_lists CONFIGURE_DEPENDS tests/*/CMakeLists.txt)
  foreach(test_list IN LISTS test_lists)
    cmake_path(GET test_list PARENT_PATH test_folder)
    add_subdirectory("${test_folder}")
  endforeach()
endif()
