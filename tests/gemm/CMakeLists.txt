if(NOT TW_CUDA)
  return()
endif()

tw_add_cuda_program(gemm_judge SOURCES judge_test.cu ARCH 80 LIBRARIES tw::harness)
tw_add_simulated_test(gemm_judge PROGRAM gemm_judge ARCH 80)

# It links the benchmark's own objects, so the kernels that are timed are the ones that are held to the H100's bits.
tw_add_cuda_program(gemm_bits SOURCES print_bits.cpp ARCH 90a
                    LIBRARIES tw::fixtures tw_bench_kernels_80 tw_bench_kernels_90a)
add_test(NAME gemm_bits
         COMMAND "${CMAKE_COMMAND}" "-DTW=$<TARGET_FILE:tw>" "-DPROGRAM=$<TARGET_FILE:gemm_bits>"
                 "-DRECORDING=${PROJECT_SOURCE_DIR}/tests/data/recorded/gemm_bits.txt" -DEXIT_CODE=0
                 -P "${PROJECT_SOURCE_DIR}/tests/sim_recorded/compare.cmake")
tw_label_test(gemm_bits TRUE)

add_test(NAME bench_names_its_rows COMMAND tw_bench gemm_4069)
set_tests_properties(bench_names_its_rows PROPERTIES PASS_REGULAR_EXPRESSION "no benchmark named 'gemm_4069'.* gemm_4096")
tw_label_test(bench_names_its_rows TRUE)

tw_add_host_test(bench_shapes SOURCES shape_test.cpp LIBRARIES tw_bench_library)
tw_add_host_test(drawn_case SOURCES drawn_case_test.cpp LIBRARIES tw::fixtures)
