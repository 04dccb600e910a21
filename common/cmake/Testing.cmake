# Registers tests with CTest. FULL gives a test the label `full`, which only `./tw test --full` runs. A test whose
# program links the kernel library has it too, since that takes many minutes to compile.

enable_testing()

set(doctest_main "${PROJECT_BINARY_DIR}/generated/doctest_main.cpp")
file(CONFIGURE OUTPUT "${doctest_main}" CONTENT
     "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
add_library(tw_doctest_main STATIC EXCLUDE_FROM_ALL "${doctest_main}")
add_library(tw::doctest_main ALIAS tw_doctest_main)
target_link_libraries(tw_doctest_main PUBLIC doctest::doctest)
target_compile_options(tw_doctest_main PRIVATE -O0)  # A third of the compile time, and never the bottleneck.

function(tw_label_test name full)
  if(full)
    set_tests_properties(${name} PROPERTIES LABELS full)
  endif()
endfunction()

function(tw_label_if_it_links_kernels name target)
  set(libraries ${target})
  set(seen "")
  while(libraries)
    list(POP_BACK libraries library)
    if(library MATCHES "^tw(::|_)kernels$")
      tw_label_test(${name} TRUE)
      return()
    elseif(TARGET "${library}" AND NOT library IN_LIST seen)
      list(APPEND seen ${library})
      get_property(linked TARGET ${library} PROPERTY LINK_LIBRARIES)
      list(APPEND libraries ${linked})
    endif()
  endwhile()
endfunction()

# tw_add_host_test(NAME SOURCES file... [LIBRARIES target...] [FULL])
# A doctest program in build/tests/bin; main() is supplied.
function(tw_add_host_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FULL" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} tw::doctest_main tw::warnings)
  target_compile_definitions(${name} PRIVATE "TW_TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data\"")
  add_test(NAME ${name} COMMAND ${name})
  tw_label_test(${name} ${arg_FULL})
  tw_label_if_it_links_kernels(${name} ${name})
endfunction()

# tw_add_simulated_test(NAME PROGRAM target [ARCH 80|90|100] [ARGS argument...] [FULL])
# Runs a CUDA program through `tw sim`; it passes if the program succeeds and the simulator finds no error.
function(tw_add_simulated_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FULL" "PROGRAM;ARCH" "ARGS")
  if(arg_ARCH)
    set(options --arch ${arg_ARCH})
  endif()
  add_test(NAME ${name} COMMAND $<TARGET_FILE:tw> sim ${options} -- $<TARGET_FILE:${arg_PROGRAM}> ${arg_ARGS})
  tw_label_test(${name} ${arg_FULL})
  tw_label_if_it_links_kernels(${name} ${arg_PROGRAM})
endfunction()
