# tw-bench: times the finished kernels against NVIDIA's libraries.
foreach(arch IN ITEMS 80 90 90a 100a)
  add_library(tw_bench_kernels_${arch} OBJECT kernels_sm${arch}.cu)
  target_include_directories(tw_bench_kernels_${arch} PRIVATE "${PROJECT_SOURCE_DIR}/solutions")
  target_link_libraries(tw_bench_kernels_${arch} PRIVATE tw::fixtures)
  tw_target_cuda(tw_bench_kernels_${arch} ${arch})
endforeach()
target_sources(tw_bench_kernels_80 PRIVATE kernels_epilogues.cu kernels_registers.cu kernels_rows.cu kernels_scheduled.cu)

# Apart, since the tour does not time them.
add_library(tw_bench_kernels_microscaled OBJECT kernels_microscaled.cu)
target_include_directories(tw_bench_kernels_microscaled PRIVATE "${PROJECT_SOURCE_DIR}/solutions")
target_link_libraries(tw_bench_kernels_microscaled PRIVATE tw::fixtures)
tw_target_cuda(tw_bench_kernels_microscaled 100a)

add_library(tw_bench_method STATIC copy_contest.cpp cublaslt_gemm.cpp cudnn.cpp cudnn_convolution.cpp gemm_contest.cpp timing.cpp)
target_link_libraries(tw_bench_method PUBLIC tw::fixtures CUDA::cublasLt PRIVATE tw::warnings ${CMAKE_DL_LIBS})

add_library(tw_bench_runner STATIC report.cpp rows.cpp runner.cpp)
target_link_libraries(tw_bench_runner PUBLIC tw_bench_method fmt::fmt
                      PRIVATE tw_bench_kernels_80 tw_bench_kernels_90 tw_bench_kernels_90a tw_bench_kernels_100a
                      nlohmann_json::nlohmann_json tw::warnings)

add_executable(tw_ladder ladder_main.cpp)
set_target_properties(tw_ladder PROPERTIES OUTPUT_NAME tw-ladder)
target_link_libraries(tw_ladder PRIVATE tw_bench_runner tw::warnings)

add_library(tw_bench_library STATIC gemm_shape.cpp library_fp8.cpp library_gemm.cpp library_sparse.cpp)
target_link_libraries(tw_bench_library PUBLIC tw::kernels tw::fixtures PRIVATE fmt::fmt tw::warnings)

add_executable(tw_bench main.cpp attention_rows.cpp fp8_contest.cpp library_rows.cpp microscaled_contest.cpp
               sparse_contest.cpp torch_contest.cpp)
set_target_properties(tw_bench PROPERTIES OUTPUT_NAME tw-bench)
target_link_libraries(tw_bench PRIVATE tw_bench_runner tw_bench_library tw_bench_kernels_microscaled
                      nlohmann_json::nlohmann_json reproc++ tw::warnings)
configure_file(torch_contest.py "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" COPYONLY)
configure_file(attention_contest.py "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" COPYONLY)
# Halves the time to compile JSON.
set_source_files_properties(report.cpp torch_contest.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_subdirectory(tune)
# tw-sim-bench: times the simulator.
add_executable(tw_sim_bench simulator.cpp)
set_target_properties(tw_sim_bench PROPERTIES OUTPUT_NAME tw-sim-bench)
target_link_libraries(tw_sim_bench PRIVATE tw_bench_kernels_80 tw_bench_kernels_90a tw::fixtures fmt::fmt tw::warnings)
target_compile_options(tw_sim_bench PRIVATE -O0)
