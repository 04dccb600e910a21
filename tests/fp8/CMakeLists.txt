if(NOT TW_CUDA)
  return()
endif()

# One program, which also runs on a GPU, and then at larger sizes.
tw_add_cuda_program(library_fp8 SOURCES arguments_test.cpp gemm_test.cpp quantise_test.cpp ARCH 90
                    LIBRARIES tw_bench_library tw::harness)
target_compile_options(library_fp8 PRIVATE -O0)
foreach(suite IN ITEMS arguments gemm quantise)
  tw_add_simulated_test(library_fp8_${suite} PROGRAM library_fp8 ARCH 90 ARGS --test-suite=${suite} FULL)
endforeach()
tw_add_simulated_test(library_fp8_old_card PROGRAM library_fp8 ARCH 80 ARGS --test-suite=card FULL)
