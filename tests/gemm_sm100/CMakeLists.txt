# The kernel of chapter 19, in the forms and on the schedules that would slow a learner's check.
if(NOT TW_CUDA)
  return()
endif()

tw_add_cuda_program(pair_gemm_forms SOURCES forms_test.cu ARCH 100a LIBRARIES tw::harness)
target_include_directories(pair_gemm_forms PRIVATE "${PROJECT_SOURCE_DIR}/solutions")
tw_add_simulated_test(pair_gemm_forms PROGRAM pair_gemm_forms ARCH 100 FULL)

# Other seeds hand out the tiles in another order, and refuse some requests.
foreach(id_and_seed IN ITEMS "19.3;1" "19.3;2" "19.3;3" "19.5;1" "19.5;2")
  list(POP_FRONT id_and_seed id seed)
  add_test(NAME solution_${id}_seed_${seed}
           COMMAND $<TARGET_FILE:tw> sim --arch 100 --seed ${seed} -- $<TARGET_FILE:solution_${id}>)
  tw_label_test(solution_${id}_seed_${seed} TRUE)
endforeach()
