# tw::attention: the capstones of chapters 11, 16 and 20.
add_library(tw_attention OBJECT attention.cpp c_api.cpp copy_heads.cu staging.cpp validate.cpp)
target_link_libraries(tw_attention PRIVATE tw_library_setup)
tw_target_cuda(tw_attention 80)
target_link_libraries(tw_kernels PRIVATE tw_attention)

# Compiles one family's kernels, each type on its own, so that they build in parallel.
function(tw_add_attention_family source arch)
  foreach(type IN ITEMS F16 Bf16)
    set(name tw_attention_${arch}_${type})
    add_library(${name} OBJECT ${source})
    target_compile_definitions(${name} PRIVATE TW_TYPE=k${type})
    target_link_libraries(${name} PRIVATE tw_library_setup)
    tw_target_cuda(${name} ${arch})
    target_link_libraries(tw_kernels PRIVATE ${name})
  endforeach()
endfunction()

tw_add_attention_family(sm80_kernels.cu 80)
tw_add_attention_family(sm90_kernels.cu 90a)
tw_add_attention_family(sm100_kernels.cu 100a)
