# What checks and benchmarks share: device buffers, inputs, references, comparisons and the simulator's counters.
add_subdirectory(host)
if(NOT TW_CUDA)
  return()
endif()

add_library(tw_fixtures STATIC attention_fixture.cpp attention_reference.cu device.cpp error_map.cpp fp8_fixture.cpp
            gemm_fixture.cpp matrix.cu narrow_matrix.cpp prune.cu row_reference.cpp)
add_library(tw::fixtures ALIAS tw_fixtures)
target_include_directories(tw_fixtures PUBLIC "${PROJECT_SOURCE_DIR}/common")
target_link_libraries(tw_fixtures PUBLIC tw::tiles tw::cudart PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
tw_target_cuda(tw_fixtures 80)

# The same, reporting through doctest, with its main().
add_library(tw_harness STATIC counters.cpp gemm_check.cpp moved_gemm.cpp matrix_pair.cpp ptxas_notes.cpp)
add_library(tw::harness ALIAS tw_harness)
target_link_libraries(tw_harness PUBLIC tw::fixtures tw::doctest_main
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json tw::warnings)
set_source_files_properties(counters.cpp PROPERTIES COMPILE_OPTIONS -O0)  # Halves the time to compile the JSON parser.

# The fixture of chapter 17. It works on the host, at the sizes of the benchmark too, and so is always optimised.
set_source_files_properties(fp8_fixture.cpp PROPERTIES COMPILE_OPTIONS -O2)
