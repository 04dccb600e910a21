# Other people's code and ordinary programs, which must give right results and no error. They pass on a GPU too.
if(NOT TW_CUDA)
  return()
endif()

# tw_add_ordinary_program(NAME ARCH [FULL]) builds and simulates NAME.cu.
function(tw_add_ordinary_program name arch)
  tw_add_cuda_program(program_${name} SOURCES ${name}.cu ARCH ${arch} LIBRARIES tw::doctest_main Threads::Threads LENIENT)
  target_compile_options(program_${name} PRIVATE --extended-lambda -Xcompiler=-O0)
  tw_add_simulated_test(program_${name} PROGRAM program_${name} ${ARGN})
endfunction()

foreach(name IN ITEMS language math streams)
  tw_add_ordinary_program(${name} 80)
endforeach()
tw_add_ordinary_program(cub 80 FULL)
foreach(name IN ITEMS cooperative_groups libcudacxx)
  tw_add_ordinary_program(${name} 90 FULL)
endforeach()
tw_add_ordinary_program(blackwell 100a ARCH 100)
add_test(NAME program_blackwell_reordered
         COMMAND $<TARGET_FILE:tw> sim --arch 100 --seed 1 -- $<TARGET_FILE:program_blackwell>)

find_path(TW_CUTLASS_INCLUDE_DIR cutlass/cutlass.h HINTS "${PROJECT_SOURCE_DIR}/.tw/cutlass/include")
if(TW_CUTLASS_INCLUDE_DIR)
  tw_add_ordinary_program(cutlass_sm80 80 FULL)
  tw_add_ordinary_program(cutlass_sm90 90a FULL)
  tw_add_ordinary_program(cute_tensor_memory 100a FULL)
  foreach(program IN ITEMS program_cutlass_sm80 program_cutlass_sm90 program_cute_tensor_memory)
    target_include_directories(${program} SYSTEM PRIVATE "${TW_CUTLASS_INCLUDE_DIR}")
    # With its assertions on, ptxas serialises CUTLASS's wgmma.
    target_compile_options(${program} PRIVATE -DNDEBUG -Wno-deprecated-declarations)
  endforeach()
else()
  add_test(NAME program_cutlass COMMAND sh -c "echo 'CUTLASS is missing; ./tw test --full installs it'; exit 1")
  tw_label_test(program_cutlass TRUE)
endif()
