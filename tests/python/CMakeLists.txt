# The Python package as pip installs it, and the Python half of exercise 22.3, on a PyTorch for the CPU.
if(NOT TW_CUDA)
  return()
endif()

set(python "${PROJECT_SOURCE_DIR}/.tw/torch/bin/python")  # ./tw test --full installs it.
set(simulated "$<TARGET_FILE:tw>" sim -- "${python}")

add_test(NAME python_install COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/install.sh" "${python}" "${PROJECT_SOURCE_DIR}"
                                     $<TARGET_FILE:tw_kernels> "${CMAKE_CURRENT_BINARY_DIR}")
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)  # These may be the ones in .tw, which are not on PATH.
cmake_path(GET CMAKE_MAKE_PROGRAM PARENT_PATH ninja_folder)
set_tests_properties(python_install PROPERTIES
  FIXTURES_SETUP python_package
  ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${cmake_folder};PATH=path_list_prepend:${ninja_folder}")
add_test(NAME python_package COMMAND "${python}" "${CMAKE_CURRENT_SOURCE_DIR}/package_test.py")
add_test(NAME python_operators COMMAND ${simulated} -m unittest discover "${CMAKE_CURRENT_SOURCE_DIR}")
set(path "${CMAKE_CURRENT_BINARY_DIR}/site:${PROJECT_SOURCE_DIR}/solutions/library/python/examples")
set_tests_properties(python_package python_operators PROPERTIES
  FIXTURES_REQUIRED python_package
  ENVIRONMENT "PYTHONPATH=${path};CXX=${CMAKE_CXX_COMPILER};OMP_NUM_THREADS=1")

set(exercise 22_beyond/3_operator)
add_library(book_linear MODULE "${PROJECT_SOURCE_DIR}/chapters/${exercise}/binding.cu")
target_include_directories(book_linear PRIVATE "${PROJECT_SOURCE_DIR}/solutions/${exercise}")
target_link_libraries(book_linear PRIVATE tw::tiles)
tw_target_cuda(book_linear 80)
add_test(NAME python_exercise
         COMMAND ${simulated} "${PROJECT_SOURCE_DIR}/chapters/${exercise}/linear_operator.py" $<TARGET_FILE:book_linear>)

set_tests_properties(python_install python_package python_operators python_exercise PROPERTIES LABELS full)
