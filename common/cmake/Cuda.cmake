# How device code is built: PTX for the simulator, and machine code for one card, from a single pass of each compiler.

# A project that includes this one may want only the headers, and have no nvcc.
set(has_nvcc ON)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT DEFINED TW_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(STATUS "Tilewright: no nvcc was found, so there is tilewright::tiles but no tilewright::kernels")
    set(has_nvcc OFF)
  endif()
endif()
option(TW_CUDA "Build the parts that need nvcc (everything but the calculator and chapters 01 to 03)" ${has_nvcc})

include("${CMAKE_CURRENT_LIST_DIR}/OldCMake.cmake")

if(TW_CUDA)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_CUDA_ARCHITECTURES 80)  # For CMake's own probes; our targets choose theirs in tw_target_cuda.
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)  # tw::cudart takes the place of `-cudart shared`.
  set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF)  # The simulator cannot link device code.
  enable_language(CUDA)

  # Headers and a link stub are enough to build the benchmark; the 400 MB library is needed only beside a GPU.
  file(GLOB cublas_headers "${PROJECT_SOURCE_DIR}/.tw/cublas-headers/targets/*-linux")
  if(cublas_headers)
    add_library(CUDA::cublasLt UNKNOWN IMPORTED)
    set_target_properties(CUDA::cublasLt PROPERTIES
      IMPORTED_LOCATION "${cublas_headers}/lib/stubs/libcublasLt.so"
      INTERFACE_INCLUDE_DIRECTORIES "${cublas_headers}/include")
  endif()

  # Left to itself, CMake prefers a runtime in the system's folders, of any version, to the one beside nvcc.
  list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND "/.." OUTPUT_VARIABLE toolkit_folders)
  find_library(CUDA_CUDART cudart PATHS ${toolkit_folders} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH)
  tw_find_cuda_toolkit(REQUIRED)

  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_FLAGS_RELEASE "-O1")  # Host code only; device code is always fully optimised.
  # Editors and clang-tidy cannot read nvcc's option files.
  set(CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES OFF)

  set(cudart "${CUDA_CUDART}")
  if(TW_WORKBOOK)
    tw_bundle_library("${CUDA_CUDART}" libcudart.so.13 cuda cudart)
  endif()
  add_library(tw::cudart SHARED IMPORTED)
  set_target_properties(tw::cudart PROPERTIES
    IMPORTED_LOCATION "${cudart}"
    IMPORTED_SONAME libcudart.so.13
    INTERFACE_INCLUDE_DIRECTORIES "${CUDAToolkit_INCLUDE_DIRS}")

  if(NOT DEFINED TW_GPU_ARCH)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capability ERROR_QUIET TIMEOUT 20)
    set(card 90)
    if(capability MATCHES "^([0-9]+)\\.([0-9])")
      set(card "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
    endif()
    set(TW_GPU_ARCH ${card} CACHE STRING "The card that machine code is built for; other cards compile the PTX")
  endif()
endif()

# tw_target_cuda(TARGET ARCH [LENIENT])
# Builds the target's .cu files for ARCH (80, 90, 90a or 100a). Unless LENIENT, a warning, a register spill or a
# serialised wgmma fails the workbook's build. It does not fail that of the libraries alone, unless TW_WERROR is on.
function(tw_target_cuda target arch)
  cmake_parse_arguments(PARSE_ARGV 2 arg "LENIENT" "" "")
  if(NOT arch MATCHES "^(80|90|90a|100a)$")
    message(FATAL_ERROR "${target}: ARCH is '${arch}', but must be 80, 90, 90a or 100a")
  endif()
  set(machine ${arch})
  if(NOT arch MATCHES "a$" AND TW_GPU_ARCH GREATER arch)
    set(machine ${TW_GPU_ARCH})
  endif()
  set(flags "--generate-code=arch=compute_${arch},code=[compute_${arch},sm_${machine}]" -lineinfo
            --expt-relaxed-constexpr)
  if(TW_WORKBOOK AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags -Xcompiler=-ftrack-macro-expansion=0)  # GCC only preprocesses the macros, and this is quicker.
  endif()
  if(NOT arg_LENIENT AND (TW_WORKBOOK OR TW_WERROR))
    list(APPEND flags -Xptxas=--warn-on-spills,--warning-as-error)
    target_link_libraries(${target} PRIVATE tw::warnings)
    set_property(TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER
                 sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/refuse-slow-code.sh" ${CMAKE_CUDA_COMPILER_LAUNCHER})
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF)
  target_link_libraries(${target} PRIVATE tw::cudart CUDA::cuda_driver)
endfunction()

# tw_add_cuda_program(NAME SOURCES file... ARCH 80|90|90a|100a [LIBRARIES target...] [LENIENT])
# An ordinary CUDA program in build/bin, which runs on a GPU or under `tw sim`.
function(tw_add_cuda_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LENIENT" "ARCH" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_compile_definitions(${name} PRIVATE "TW_TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data\"")
  if(arg_LENIENT)
    tw_target_cuda(${name} "${arg_ARCH}" LENIENT)
  else()
    tw_target_cuda(${name} "${arg_ARCH}")
  endif()
endfunction()
