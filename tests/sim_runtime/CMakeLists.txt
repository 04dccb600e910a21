if(NOT TW_CUDA)
  return()
endif()

tw_add_host_test(sim_arithmetic SOURCES numerics_test.cpp access_cost_test.cpp LIBRARIES tw_sim_core)

add_test(NAME supported_ptx_page
         COMMAND "${CMAKE_COMMAND}" "-DGENERATOR=$<TARGET_FILE:tw_supported_ptx>"
                 "-DPAGE=${PROJECT_SOURCE_DIR}/docs/supported-ptx.md" -P "${CMAKE_CURRENT_SOURCE_DIR}/drift.cmake")

# One fatbin for each way of compressing PTX.
if(CMAKE_CUDA_HOST_COMPILER)
  set(host_compiler "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()
foreach(mode IN ITEMS none speed default)
  list(APPEND fatbins ${mode}.fatbin)
  add_custom_command(OUTPUT ${mode}.fatbin DEPENDS varied_kernel.cu VERBATIM
    COMMAND "${CMAKE_CUDA_COMPILER}" ${host_compiler} -fatbin -lineinfo -w -compress-mode=${mode} -o ${mode}.fatbin
            "-gencode=arch=compute_80,code=[compute_80,sm_80]" -gencode=arch=compute_90,code=compute_90
            -gencode=arch=compute_90a,code=compute_90a -gencode=arch=compute_100f,code=compute_100f
            "${CMAKE_CURRENT_SOURCE_DIR}/varied_kernel.cu")
endforeach()
tw_add_host_test(sim_loader SOURCES loader_test.cpp ${fatbins} LIBRARIES tw_sim_core tw_sim_fatbin)
target_compile_definitions(sim_loader PRIVATE "TW_FATBINS=\"${CMAKE_CURRENT_BINARY_DIR}\"")

# One program, built in each of the ways that matter to `tw sim`.
tw_add_cuda_program(subject SOURCES subject.cu ARCH 80)
tw_add_cuda_program(subject_blackwell SOURCES subject.cu ARCH 100a)
add_library(hopper_kernel OBJECT hopper_kernel.cu)
tw_target_cuda(hopper_kernel 90a)
tw_add_cuda_program(subject_for_both SOURCES subject.cu ARCH 100a LIBRARIES hopper_kernel)
tw_add_cuda_program(subject_unusual SOURCES subject.cu ARCH 80)
target_compile_options(subject_unusual PRIVATE --default-stream=per-thread)
target_link_options(subject_unusual PRIVATE -ffast-math)
add_executable(subject_static subject.cu)
target_link_libraries(subject_static PRIVATE CUDA::cudart_static CUDA::cuda_driver)
add_executable(subject_without_ptx subject.cu)
target_link_libraries(subject_without_ptx PRIVATE tw::cudart CUDA::cuda_driver)
set_target_properties(subject_without_ptx PROPERTIES CUDA_ARCHITECTURES 90-real)

tw_add_host_test(sim_command SOURCES command_test.cpp LIBRARIES tw_cli nlohmann_json::nlohmann_json)
target_compile_options(sim_command PRIVATE -O0)
target_compile_definitions(sim_command PRIVATE "TW_BIN=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\""
                           "TW_SUBJECT_SOURCE=\"${CMAKE_CURRENT_SOURCE_DIR}/subject.cu\"")
add_dependencies(sim_command tw tw_simulator subject subject_blackwell subject_for_both subject_unusual subject_static
                 subject_without_ptx)

if(TARGET CUDA::cublas AND NOT CUDA_cublas_LIBRARY MATCHES "/stubs/")
  tw_add_cuda_program(subject_cublas SOURCES subject.cu ARCH 80 LIBRARIES CUDA::cublas)
  target_compile_definitions(subject_cublas PRIVATE TW_CALL_CUBLAS)
  target_compile_definitions(sim_command PRIVATE TW_HAVE_CUBLAS)
  add_dependencies(sim_command subject_cublas)
endif()
