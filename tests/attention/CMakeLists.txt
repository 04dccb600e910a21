# Attention's arguments and schedules, and the kernel of chapter 11 in the forms that would slow a learner's check.
if(NOT TW_CUDA)
  return()
endif()

tw_add_host_test(attention_arguments SOURCES arguments_test.cpp schedule_test.cpp LIBRARIES tw::tiles)

tw_add_cuda_program(attention_forms SOURCES forms_test.cu ARCH 80 LIBRARIES tw::harness)
target_include_directories(attention_forms PRIVATE "${PROJECT_SOURCE_DIR}/solutions")
tw_add_simulated_test(attention_forms PROGRAM attention_forms ARCH 80 FULL)
