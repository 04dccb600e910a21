# tw::attention, through libtilewright.so. The program also runs on a GPU, and then at larger sizes.
if(NOT TW_CUDA)
  return()
endif()

tw_add_cuda_program(library_attention ARCH 80 LIBRARIES tw::kernels tw::harness Threads::Threads
                    SOURCES arguments_test.cpp blackwell_test.cpp calling.cpp cases_test.cpp property_test.cpp
                            streams_test.cpp strides_test.cpp)
target_compile_options(library_attention PRIVATE -O0)
foreach(suite IN ITEMS arguments blackwell cases properties streams strides)
  tw_add_simulated_test(library_attention_${suite} PROGRAM library_attention ARCH 90 ARGS --test-suite=${suite})
endforeach()
tw_add_simulated_test(library_attention_sm80 PROGRAM library_attention ARCH 80 ARGS --test-suite=arguments)
tw_add_simulated_test(library_attention_sm100 PROGRAM library_attention ARCH 100 ARGS --test-suite=blackwell,cases)
