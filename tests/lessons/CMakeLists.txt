# What a lesson quotes must be real: its calculator transcripts and its C++ examples. `tw verify` compares its reports.

tw_add_host_test(lesson_quotes SOURCES quotes_test.cpp LIBRARIES tw_cli)
target_compile_options(lesson_quotes PRIVATE -O0)
add_dependencies(lesson_quotes tw)

if(TW_CUDA)
  tw_add_host_test(lesson_reviews SOURCES reviews_test.cpp LIBRARIES tw_cli FULL)
  target_compile_options(lesson_reviews PRIVATE -O0)
  add_dependencies(lesson_reviews tw tw_review_as)
endif()

set(examples "${CMAKE_CURRENT_BINARY_DIR}/examples.cpp")
file(GLOB lessons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/*/README.md")
add_custom_command(OUTPUT "${examples}"
  COMMAND ${CMAKE_COMMAND} "-DLESSONS=${lessons}" "-DOUTPUT=${examples}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Examples.cmake"
  DEPENDS ${lessons} Examples.cmake
  VERBATIM)
tw_add_host_test(lesson_examples SOURCES "${examples}" LIBRARIES tw::tiles)
target_compile_options(lesson_examples PRIVATE -O0)
