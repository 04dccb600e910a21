if(NOT TW_CUDA)
  return()
endif()

# One program, which also runs on a GPU, and then at larger sizes.
tw_add_cuda_program(library_sparse SOURCES compression_test.cpp product_test.cpp ARCH 80
                    LIBRARIES tw_bench_library tw::harness)
target_compile_options(library_sparse PRIVATE -O0)
tw_add_simulated_test(library_sparse PROGRAM library_sparse ARCH 80 FULL)
