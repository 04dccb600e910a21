add_library(cli_test_support STATIC scratch_checkout.cpp)
target_link_libraries(cli_test_support PUBLIC tw_cli doctest::doctest PRIVATE tw::warnings)
target_compile_options(cli_test_support PUBLIC -O0)
add_dependencies(cli_test_support tw)

tw_add_host_test(cli_units SOURCES course_test.cpp diagnosis_test.cpp marked_source_test.cpp speeds_test.cpp
                 support_test.cpp LIBRARIES cli_test_support)
tw_add_host_test(cli_loop SOURCES loop_test.cpp LIBRARIES cli_test_support)
tw_add_host_test(cli_launcher SOURCES launcher_test.cpp testing_test.cpp LIBRARIES cli_test_support)

add_test(NAME book COMMAND $<TARGET_FILE:tw> book)
tw_label_test(book TRUE)

if(TARGET tw_simulator)
  add_library(cli_fake_driver MODULE fake_driver.cpp)
  target_link_libraries(cli_fake_driver PRIVATE CUDA::toolkit tw::warnings)
  set_target_properties(cli_fake_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
  tw_add_host_test(cli_kernels SOURCES kernels_test.cpp LIBRARIES cli_test_support)
  target_compile_definitions(cli_kernels PRIVATE "FAKE_DRIVER_FOLDER=\"$<TARGET_FILE_DIR:cli_fake_driver>\"")
  add_dependencies(cli_kernels cli_fake_driver tw_simulator)
endif()

if(TARGET tw_class)
  tw_add_host_test(cli_handout SOURCES handout_test.cpp class_checkout.cpp LIBRARIES cli_test_support tw_classroom)
  tw_add_host_test(cli_grade SOURCES grade_test.cpp cheats_test.cpp class_checkout.cpp LIBRARIES cli_test_support tw_classroom)
  add_dependencies(cli_handout tw_class)
  add_dependencies(cli_grade tw_class)
  if(TARGET tw_simulator)
    tw_add_host_test(cli_grade_kernels SOURCES grade_kernels_test.cpp LIBRARIES cli_test_support tw_classroom FULL)
    target_compile_definitions(cli_grade_kernels PRIVATE "FAKE_DRIVER_FOLDER=\"$<TARGET_FILE_DIR:cli_fake_driver>\"")
    add_dependencies(cli_grade_kernels tw_class cli_fake_driver tw_simulator)
    set_tests_properties(cli_grade_kernels PROPERTIES RUN_SERIAL ON)  # It uses this build, and every core.
  endif()
endif()
