if(NOT TARGET tw_review)
  return()
endif()

tw_add_host_test(review_units SOURCES flags_test.cpp formats_test.cpp resources_test.cpp
                 LIBRARIES cli_test_support nlohmann_json::nlohmann_json CUDA::toolkit)

# Each case of these runs nvcc on a file of subjects/.
add_library(review_test_support STATIC reviewed.cpp)
target_link_libraries(review_test_support PUBLIC cli_test_support nlohmann_json::nlohmann_json PRIVATE tw::warnings)
add_dependencies(review_test_support tw_review_as)
tw_add_host_test(review_programs SOURCES programs_test.cpp LIBRARIES review_test_support)
tw_add_host_test(review_strangers SOURCES strangers_test.cpp LIBRARIES review_test_support FULL)
tw_add_host_test(review_sweeps SOURCES sweeps_test.cpp LIBRARIES review_test_support FULL)
