# The proof that the simulator reads Blackwell's instructions as NVIDIA does: CUTLASS's GEMMs are exact under it.
find_path(TW_CUTLASS_INCLUDE_DIR cutlass/cutlass.h HINTS "${PROJECT_SOURCE_DIR}/.tw/cutlass/include")
if(NOT TW_CUDA OR NOT TW_CUTLASS_INCLUDE_DIR)
  return()  # tests/sim_programs fails, and says how to get it.
endif()

# PTX only: machine code for a card that nobody here has would cost another minute.
add_library(cutlass_sm100_gemms STATIC block_scaled.cu fp32_output.cu half_precision.cu)
set_target_properties(cutlass_sm100_gemms PROPERTIES CUDA_ARCHITECTURES 100a-virtual)
target_include_directories(cutlass_sm100_gemms SYSTEM PRIVATE "${TW_CUTLASS_INCLUDE_DIR}")
target_compile_options(cutlass_sm100_gemms PRIVATE -lineinfo --expt-relaxed-constexpr -Xcompiler=-O0 -DNDEBUG
                       -Wno-deprecated-declarations)
target_link_libraries(cutlass_sm100_gemms PUBLIC tw::cudart CUDA::cuda_driver)

add_executable(cutlass_sm100 exact_test.cpp)
target_link_libraries(cutlass_sm100 PRIVATE cutlass_sm100_gemms tw::harness tw::warnings)
tw_add_simulated_test(cutlass_sm100 PROGRAM cutlass_sm100 ARCH 100 FULL)
add_test(NAME cutlass_sm100_reordered COMMAND $<TARGET_FILE:tw> sim --arch 100 --seed 1 -- $<TARGET_FILE:cutlass_sm100>)
tw_label_test(cutlass_sm100_reordered TRUE)

add_executable(beside_cutlass beside_test.cpp)
target_link_libraries(beside_cutlass PRIVATE cutlass_sm100_gemms tw_bench_kernels_100a tw_bench_kernels_microscaled
                      tw::harness fmt::fmt tw::warnings)
tw_add_simulated_test(beside_cutlass PROGRAM beside_cutlass ARCH 100 FULL)

# It runs the solutions of every Blackwell exercise, and finds them from its own place.
tw_add_host_test(blackwell_forms SOURCES forms_test.cpp LIBRARIES simulated_run FULL)
target_include_directories(blackwell_forms PRIVATE ../sim_hazards)
target_compile_definitions(blackwell_forms PRIVATE "TW_CUTLASS_PROGRAM=\"$<TARGET_FILE:cutlass_sm100>\"")
add_dependencies(blackwell_forms cutlass_sm100)
set_target_properties(blackwell_forms PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
