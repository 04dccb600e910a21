# Installs `tw` with all that its commands layout, sim, review and handout use. libexec/tilewright is laid out as build/
# is, so the programs' relative run paths hold as they are. common/cli/support/installed.hpp finds it.

set(tools "${CMAKE_INSTALL_LIBEXECDIR}/tilewright")

function(tw_install_programs folder)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      install(PROGRAMS "$<TARGET_FILE:${target}>" DESTINATION "${tools}/${folder}" COMPONENT tools)
      add_dependencies(tw_package ${target})
    endif()
  endforeach()
endfunction()

tw_install_programs(bin tw tw_class)
tw_install_programs(sim tw_sim_cudart tw_sim_cuda)
if(TARGET tw_review_as)
  get_target_property(review_parts tw_review_as MANUALLY_ADDED_DEPENDENCIES)
  list(REMOVE_ITEM review_parts tw_review)
  tw_install_programs(review tw_host_blas ${review_parts})
endif()
install(DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lib" DESTINATION "${tools}/bin" COMPONENT tools OPTIONAL)
if(NOT TARGET tw_class)
  install(CODE [[message(WARNING "tw handout is left out, for lack of miniz. ./tw install provides it.")]] COMPONENT tools)
endif()

# The course, from which hand-outs are made, and to whose lessons a review links.
install(DIRECTORY chapters common docs solutions DESTINATION "${tools}/course" COMPONENT tools USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE PATTERN "*~" EXCLUDE PATTERN ".*" EXCLUDE)
install(PROGRAMS tw DESTINATION "${tools}/course" COMPONENT tools)
install(FILES CMakeLists.txt CMakePresets.json README.md LICENSE environment.yml .clang-format .clangd .gitattributes
              .gitignore
        DESTINATION "${tools}/course" COMPONENT tools OPTIONAL)
install(DIRECTORY .devcontainer DESTINATION "${tools}/course" COMPONENT tools)

file(RELATIVE_PATH program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/tilewright/bin/tw")
file(CREATE_LINK "${program}" "${staging}/tw" SYMBOLIC)
install(FILES "${staging}/tw" TYPE BIN COMPONENT tools)
