if(NOT TW_CUDA)
  return()
endif()

tw_add_host_test(library_cost_model SOURCES cost_model_test.cpp LIBRARIES tw_library_planning)

# One program, which also runs on a GPU, and then at larger sizes.
tw_add_cuda_program(library_gemm ARCH 80 LIBRARIES tw_bench_library tw::harness Threads::Threads
                    SOURCES arguments_test.cpp plans_test.cpp streams_test.cpp strides_test.cpp blackwell_test.cpp)
target_compile_options(library_gemm PRIVATE -O0)
foreach(suite IN ITEMS arguments plans sweep streams strides)
  tw_add_simulated_test(library_${suite} PROGRAM library_gemm ARCH 90 ARGS --test-suite=${suite})
endforeach()
tw_add_simulated_test(library_sweep_sm80 PROGRAM library_gemm ARCH 80 ARGS --test-suite=sweep)
tw_add_simulated_test(library_blackwell PROGRAM library_gemm ARCH 100 ARGS --test-suite=blackwell)

add_test(NAME library_header_is_c
         COMMAND "${CMAKE_CXX_COMPILER}" -x c -std=c99 -Wall -Wpedantic -Werror -fsyntax-only
                 "${PROJECT_SOURCE_DIR}/solutions/library/include/tilewright/tilewright.h")
