tw_add_host_test(tiles SOURCES atom_layouts_test.cpp descriptor_test.cpp gemm_problem_test.cpp partition_test.cpp
                 schedule_test.cpp tensor_test.cpp tile_order_test.cpp LIBRARIES tw::tiles)
target_compile_options(tiles PRIVATE -O0)

add_test(NAME include_directions
         COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/include_directions.cmake")

set(include "${PROJECT_SOURCE_DIR}/common/include")
add_test(NAME host_headers_compile_alone
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile-each.sh" "${include}" hpp
                 "${CMAKE_CXX_COMPILER}" -std=c++20 -Wall -Wextra -Werror -fsyntax-only -x c++)

if(NOT TW_CUDA)
  return()
endif()

set(nvcc "${CMAKE_CUDA_COMPILER}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 --expt-relaxed-constexpr -ptx -o /dev/null)
add_test(NAME device_headers_compile_alone
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile-each.sh" "${include}" cuh
                 ${nvcc} -Werror=all-warnings -arch=compute_90a -x cu)
tw_label_test(device_headers_compile_alone TRUE)
set_tests_properties(device_headers_compile_alone PROPERTIES COST 80)  # So that it does not start last, and run alone.

# Each misuse in misuse.cu must give one error, which says what is wrong.
function(tw_add_tile_misuse name arch message)
  add_test(NAME misuse_${name}
           COMMAND ${nvcc} "-I${include}" -arch=compute_${arch} -D${name} "${CMAKE_CURRENT_SOURCE_DIR}/misuse.cu")
  set_tests_properties(misuse_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}.*\n1 error detected")
endfunction()
tw_add_tile_misuse(COPY_OF_ANOTHER_SIZE 80 "the source and the destination have different sizes")
tw_add_tile_misuse(VECTOR_ACROSS_ROWS 80 "they are not neighbours in this tensor")
tw_add_tile_misuse(WGMMA_WITHOUT_THE_A 90 "-gencode=arch=compute_90a")

tw_add_cuda_program(tiles_on_device SOURCES device_test.cu ARCH 90a LIBRARIES tw::harness)
tw_add_simulated_test(tiles_on_device PROGRAM tiles_on_device ARCH 90)
