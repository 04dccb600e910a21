# Programs whose output on an H100 is kept in tests/data/recorded. To record one again, run build/bin/recorded_NAME there
# and replace what follows the comments in NAME.txt.
if(NOT TW_CUDA)
  return()
endif()

foreach(name IN ITEMS scalar mma mma_sparse wmma wgmma tma tensor_map_rules runtime_rules faults)
  tw_add_cuda_program(recorded_${name} SOURCES ${name}.cu ARCH 90a LENIENT)
  set(exit_code 0)
  if(name MATCHES "runtime_rules|faults")  # These break rules on purpose.
    set(exit_code 1)
  endif()
  add_test(NAME recorded_${name}
           COMMAND "${CMAKE_COMMAND}" "-DTW=$<TARGET_FILE:tw>" "-DPROGRAM=$<TARGET_FILE:recorded_${name}>"
                   "-DRECORDING=${PROJECT_SOURCE_DIR}/tests/data/recorded/${name}.txt" -DEXIT_CODE=${exit_code}
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/compare.cmake")
endforeach()
target_compile_options(recorded_mma_sparse PRIVATE -Xptxas=--suppress-sparse-mma-advisory-info)
