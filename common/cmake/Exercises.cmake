# Builds each exercise's check three times over, with a different folder on the include path:
#   check_ID     the learner's file          solution_ID  ours, held to the standard of a finished kernel
#   trial_ID     whatever `tw verify` puts in build/trials/ID: a starter or a wrong method

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=gold TW_HAS_GOLD)  # It links a check in a third of the usual linker's time.

# Lets a check read what ptxas said about a learner's kernel (harness/ptxas_notes.hpp). Ours may draw no such note at all.
function(tw_keep_ptxas_notes target)
  set(notes "${PROJECT_BINARY_DIR}/ptxas_notes/${target}.txt")
  target_compile_options(${target} PRIVATE -Xptxas=--warn-on-spills)
  target_compile_definitions(${target} PRIVATE "TW_PTXAS_NOTES=\"${notes}\"")
  set_property(TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER
               sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/keep-ptxas-notes.sh" "${notes}" ${CMAKE_CUDA_COMPILER_LAUNCHER})
endfunction()

function(tw_add_check target arch check include_folder)
  if(arch STREQUAL "host")
    add_executable(${target} "${check}.cpp")
    target_compile_options(${target} PRIVATE -O0)  # A learner waits for this compile after every save.
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS "TW_TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data\"")
    target_link_libraries(${target} PRIVATE tw::doctest_main $<TARGET_NAME_IF_EXISTS:tw::host_harness>)
    if(NOT ARGN STREQUAL "LENIENT")
      target_link_libraries(${target} PRIVATE tw::warnings)
    else()
      target_compile_options(${target} PRIVATE -Werror=return-type)  # Otherwise a crash with no explanation.
    endif()
  else()
    tw_add_cuda_program(${target} SOURCES "${check}.cu" ARCH ${arch} LIBRARIES tw::harness ${ARGN})
    if(arch STREQUAL "90a" AND ARGN STREQUAL "LENIENT")
      tw_keep_ptxas_notes(${target})
    endif()
  endif()
  target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:tw::tiles>)
  target_link_options(${target} PRIVATE $<$<BOOL:${TW_HAS_GOLD}>:-fuse-ld=gold>)
  target_include_directories(${target} PRIVATE "${include_folder}" "${PROJECT_SOURCE_DIR}/common")
endfunction()

function(tw_add_exercise chapter folder arch source needs)
  if(NOT arch STREQUAL "host" AND NOT TW_CUDA)
    return()
  endif()
  if(needs STREQUAL "cutlass")
    find_path(TW_CUTLASS_INCLUDE_DIR cutlass/cutlass.h HINTS "${PROJECT_SOURCE_DIR}/.tw/cutlass/include")
    if(NOT TW_CUTLASS_INCLUDE_DIR)
      return()  # `tw` installs it when the exercise is first checked.
    endif()
  endif()
  string(REGEX REPLACE "^([0-9]+)_[^/]*/([0-9]+)_.*" "\\1.\\2" id "${chapter}/${folder}")
  set(learner "${PROJECT_SOURCE_DIR}/chapters/${chapter}/${folder}")
  set(solution "${PROJECT_SOURCE_DIR}/solutions/${chapter}/${folder}")
  if(source)
    set(solution "${PROJECT_BINARY_DIR}/generated/solutions/${id}")
    set(file kernel.cuh)
    if(arch STREQUAL "host")
      set(file kernel.hpp)
    endif()
    file(CONFIGURE OUTPUT "${solution}/${file}" CONTENT "#include \"${PROJECT_SOURCE_DIR}/${source}\"\n")
  endif()

  tw_add_check(check_${id} ${arch} "${learner}/check" "${learner}" LENIENT)
  tw_add_check(solution_${id} ${arch} "${learner}/check" "${solution}")
  tw_add_check(trial_${id} ${arch} "${learner}/check" "${PROJECT_BINARY_DIR}/trials/${id}" LENIENT)
  # Lets a check give ours its full-sized configuration, and the learner one that compiles sooner.
  target_compile_definitions(solution_${id} PRIVATE TW_FINISHED_KERNEL)
  set_target_properties(check_${id} trial_${id} PROPERTIES EXCLUDE_FROM_ALL ON)
  set_target_properties(trial_${id} PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/trials/bin")

  if(arch STREQUAL "host")
    add_test(NAME solution_${id} COMMAND solution_${id})
  else()
    string(REPLACE "a" "" generation ${arch})
    tw_add_simulated_test(solution_${id} PROGRAM solution_${id} ARCH ${generation})
  endif()

  if(needs STREQUAL "cutlass")
    foreach(target IN ITEMS check_${id} solution_${id} trial_${id})
      target_include_directories(${target} SYSTEM PRIVATE "${TW_CUTLASS_INCLUDE_DIR}")
      # With its assertions on, ptxas serialises CUTLASS's wgmma.
      target_compile_options(${target} PRIVATE -DNDEBUG -Wno-deprecated-declarations -Xcompiler=-O0)
    endforeach()
    tw_label_test(solution_${id} TRUE)
  endif()
endfunction()

# Reads the four keys of chapter.toml that the build needs; `tw` reads and validates the whole file.
function(tw_add_chapter registry)
  cmake_path(GET registry PARENT_PATH chapter)
  cmake_path(GET chapter FILENAME chapter)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${registry}")
  file(STRINGS "${registry}" lines ENCODING UTF-8 REGEX "^(\\[\\[exercise\\]\\]|(arch|folder|source|needs) *=)")
  foreach(line IN LISTS lines ITEMS "[[exercise]]")
    if(line MATCHES "^([a-z]+) *= *[\"']([^\"']*)")
      set(key_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
    elseif(NOT DEFINED chapter_arch)
      set(chapter_arch "${key_arch}")
    else()
      tw_add_exercise("${chapter}" "${key_folder}" "${key_arch}" "${key_source}" "${key_needs}")
      set(key_arch "${chapter_arch}")
      set(key_source "")
      set(key_needs "")
    endif()
  endforeach()

  # A lesson's own programs lie beside it.
  file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/${chapter}/*.cu")
  if(TW_CUDA)
    foreach(program IN LISTS programs)
      cmake_path(GET program STEM name)
      tw_add_cuda_program(${name} SOURCES "${program}" ARCH ${chapter_arch} LIBRARIES tw::tiles)
    endforeach()
  endif()

  if(TW_CUDA OR chapter_arch STREQUAL "host")
    set(chapters ${chapters} ${chapter} PARENT_SCOPE)
  endif()
endfunction()

file(GLOB registries CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/*/chapter.toml")
set(chapters "")
foreach(registry IN LISTS registries)
  tw_add_chapter("${registry}")
endforeach()

# One test for all chapters: it works in rounds, and the few exercises of one chapter would leave cores idle in each.
add_test(NAME verify COMMAND $<TARGET_FILE:tw> verify ${chapters})
set_tests_properties(verify PROPERTIES LABELS full RUN_SERIAL ON)  # It builds, on every core.
