# The proof that the simulator finds faults: small kernels with and without one, and the finished kernels less one wait.
if(NOT TW_CUDA)
  return()
endif()

tw_add_cuda_program(hazards SOURCES hazards.cu ARCH 90a LIBRARIES tw::tiles LENIENT)
target_compile_options(hazards PRIVATE -Xptxas=--suppress-sparse-mma-advisory-info)
tw_add_cuda_program(hazards_sm100 SOURCES hazards.cu ARCH 100a LIBRARIES tw::tiles LENIENT)
target_compile_definitions(hazards_sm100 PRIVATE TW_BLACKWELL)

add_library(simulated_run STATIC simulated_run.cpp)
target_link_libraries(simulated_run PUBLIC tw_cli PRIVATE nlohmann_json::nlohmann_json tw::warnings)
target_compile_options(simulated_run PUBLIC -O0)
add_dependencies(simulated_run tw_simulator)

tw_add_host_test(sim_hazards SOURCES hazards_test.cpp counters_test.cpp LIBRARIES simulated_run)
target_compile_definitions(sim_hazards PRIVATE "TW_HAZARDS=\"$<TARGET_FILE:hazards>\""
                           "TW_HAZARDS_SM100=\"$<TARGET_FILE:hazards_sm100>\"")
add_dependencies(sim_hazards hazards hazards_sm100)

add_executable(deleted_waits deleted_waits.cpp)
target_link_libraries(deleted_waits PRIVATE simulated_run tw::warnings)
add_test(NAME deleted_waits COMMAND deleted_waits)
set_tests_properties(deleted_waits PROPERTIES LABELS full RUN_SERIAL ON)  # It runs on every core.

# They find the simulator and the checkout from their own place, as `tw` does.
set_target_properties(sim_hazards deleted_waits PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
