# Chapter 10's kernel beyond its exercise's check, and `tw tune`.
tw_add_host_test(epilogue_arguments SOURCES arguments_test.cpp LIBRARIES tw::tiles)

if(NOT TW_CUDA)
  return()
endif()

tw_add_host_test(tune_text SOURCES tune_text_test.cpp LIBRARIES tw_tune_text)
target_compile_options(tune_text PRIVATE -O0)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(empty_cudnn SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
set_target_properties(empty_cudnn PROPERTIES OUTPUT_NAME cudnn SOVERSION 9)
tw_add_host_test(missing_cudnn SOURCES missing_cudnn_test.cpp LIBRARIES tw_bench_method)
add_dependencies(missing_cudnn empty_cudnn)
set_tests_properties(missing_cudnn PROPERTIES ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}")

tw_add_cuda_program(epilogue_kernels SOURCES convolution_test.cu gemm_test.cu ARCH 80 LIBRARIES tw::harness)
target_include_directories(epilogue_kernels PRIVATE "${PROJECT_SOURCE_DIR}/solutions")
tw_add_simulated_test(epilogue_kernels PROGRAM epilogue_kernels ARCH 80 FULL)

add_test(NAME oversized_configurations
         COMMAND "${CMAKE_CUDA_COMPILER}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 --expt-relaxed-constexpr -ptx
                 -o /dev/null -arch=compute_80 "-I${PROJECT_SOURCE_DIR}/common/include" "-I${PROJECT_SOURCE_DIR}/solutions"
                 -DOVERSIZED "${CMAKE_CURRENT_SOURCE_DIR}/oversized.cu")
set_tests_properties(oversized_configurations PROPERTIES PASS_REGULAR_EXPRESSION
                     "TooMuchSharedMemory<147456, 101376>.*TooManySumsPerThread<256, 128>.*\n2 errors detected")
