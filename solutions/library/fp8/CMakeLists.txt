# tw::quantise and tw::fp8_gemm.
function(tw_add_fp8_part name arch)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE tw_library_setup)
  tw_target_cuda(${name} ${arch})
  target_link_libraries(tw_kernels PRIVATE ${name})
endfunction()

tw_add_fp8_part(tw_fp8_calls 90 c_api.cpp gemm.cpp matrix.cpp quantise.cu)
foreach(output IN ITEMS F16 Bf16)
  foreach(accumulation IN ITEMS Fast Promoted)
    tw_add_fp8_part(tw_fp8_${output}_${accumulation} 90a kernels.cu)
    target_compile_definitions(tw_fp8_${output}_${accumulation}
                               PRIVATE TW_OUTPUT=k${output} TW_ACCUMULATION=k${accumulation})
  endforeach()
endforeach()
