# tw::sparse_gemm and its compressor: the kernels of exercise 17.4.
add_library(tw_sparse OBJECT c_api.cpp compression.cu sparse.cpp)
target_link_libraries(tw_sparse PRIVATE tw_library_setup)
tw_target_cuda(tw_sparse 80)
target_link_libraries(tw_kernels PRIVATE tw_sparse)

foreach(type IN ITEMS F16 Bf16)
  add_library(tw_sparse_${type} OBJECT product.cu)
  target_compile_definitions(tw_sparse_${type} PRIVATE TW_TYPE=k${type})
  target_link_libraries(tw_sparse_${type} PRIVATE tw_library_setup)
  tw_target_cuda(tw_sparse_${type} 80)
  target_link_libraries(tw_kernels PRIVATE tw_sparse_${type})
endforeach()
