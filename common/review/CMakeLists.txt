# build/review: what `tw review` runs in the simulator beside the reviewed code. The report itself is common/cli/review.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/review")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/review")

add_library(tw_host_blas SHARED host_blas.cpp)
target_include_directories(tw_host_blas SYSTEM PRIVATE $<TARGET_PROPERTY:CUDA::cublasLt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(tw_host_blas PRIVATE tw::cudart tw::warnings)

add_custom_target(tw_review)  # For a program with a main().
add_dependencies(tw_review tw_simulator tw_host_blas)

add_executable(tw_sweep attention_problems.cpp gemm_problems.cpp problems.cpp sweep_main.cpp)
set_target_properties(tw_sweep PROPERTIES OUTPUT_NAME tw-sweep)
target_include_directories(tw_sweep PRIVATE include)
target_link_libraries(tw_sweep PRIVATE tw::fixtures fmt::fmt tw::warnings ${CMAKE_DL_LIBS})
target_compile_options(tw_sweep PRIVATE -O0)  # The reference, which takes the time, is the harness's.

add_custom_target(tw_review_as)  # For an adapter.
add_dependencies(tw_review_as tw_review tw_sweep)

# A copy for students has no solutions, and so no comparison.
function(tw_add_capstone_module name arch chapter)
  if(NOT EXISTS "${PROJECT_SOURCE_DIR}/solutions/${chapter}")
    return()
  endif()
  add_library(tw_review_${name} MODULE capstones/${name}.cu)
  set_target_properties(tw_review_${name} PROPERTIES OUTPUT_NAME ${name} PREFIX "")
  target_include_directories(tw_review_${name} PRIVATE include .. "${PROJECT_SOURCE_DIR}/solutions")
  target_link_libraries(tw_review_${name} PRIVATE tw::tiles)
  # Otherwise a reviewed copy of the same kernel would share its launcher's static variables with this one.
  target_compile_options(tw_review_${name} PRIVATE -Xcompiler=-fvisibility=hidden)
  tw_target_cuda(tw_review_${name} ${arch})
  add_dependencies(tw_review_as tw_review_${name})
endfunction()

tw_add_capstone_module(sgemm 80 07_ragged_shapes)
tw_add_capstone_module(mma_gemm 80 09_pipelining)
tw_add_capstone_module(attention 80 11_attention)
tw_add_capstone_module(hopper_gemm 90a 15_warp_specialisation)
tw_add_capstone_module(hopper_attention 90a 16_hopper_attention)
