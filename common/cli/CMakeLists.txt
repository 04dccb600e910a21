# The `tw` program: one command per file of commands/, on the course's model, the running of checks, and small helpers.

add_library(tw_cli STATIC
  command_line.cpp
  commands/bench.cpp
  commands/book.cpp
  commands/check.cpp
  commands/classroom.cpp
  commands/completion.cpp
  commands/doctor.cpp
  commands/generate.cpp
  commands/hint.cpp
  commands/install.cpp
  commands/layout.cpp
  commands/list.cpp
  commands/reset.cpp
  commands/review.cpp
  commands/setup.cpp
  commands/sim.cpp
  commands/solution.cpp
  commands/test.cpp
  commands/tour.cpp
  commands/tune.cpp
  commands/verify.cpp
  commands/watch.cpp
  course/chapter_file.cpp
  course/course.cpp
  course/marked_source.cpp
  course/page.cpp
  course/progress.cpp
  layout/atoms.cpp
  layout/characters.cpp
  layout/evaluator.cpp
  layout/explain.cpp
  layout/functions.cpp
  layout/parser.cpp
  layout/picture.cpp
  layout/svg.cpp
  layout/table.cpp
  layout/tiles.cpp
  layout/value.cpp
  layout/wavefronts.cpp
  results/ladder.cpp
  results/speeds.cpp
  review/compilation.cpp
  review/document.cpp
  review/flags.cpp
  review/html_format.cpp
  review/installation.cpp
  review/json_formats.cpp
  review/lessons.cpp
  review/occupancy.cpp
  review/ptxas.cpp
  review/review.cpp
  review/run.cpp
  review/sweep.cpp
  review/text_format.cpp
  running/benchmark.cpp
  running/build.cpp
  running/checker.cpp
  running/diagnose_check.cpp
  running/diagnose_source.cpp
  running/gpu.cpp
  running/json.cpp
  running/launcher.cpp
  running/presentation.cpp
  running/simulation.cpp
  running/test_needs.cpp
  support/environment.cpp
  support/files.cpp
  support/installed.cpp
  support/markup.cpp
  support/parallel.cpp
  support/process.cpp
  support/report_file.cpp
  support/terminal.cpp
  support/text.cpp
  support/unicode.cpp
)
target_include_directories(tw_cli PUBLIC "${PROJECT_SOURCE_DIR}/common")
target_link_libraries(tw_cli PUBLIC fmt::fmt tw::tiles)
target_link_libraries(tw_cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json reproc++ tw::toml tw::warnings)
target_link_libraries(tw_cli PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The program mostly waits for compilers, so its own build time is what a reader notices.
target_compile_options(tw_cli PRIVATE -O0)
target_precompile_headers(tw_cli PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex>
                          <optional> <set> <variant> <vector> <fmt/format.h>)
# A folder's files compile as one, in half the time. So no two of them may have the same private name.
set_target_properties(tw_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources tw_cli SOURCES)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${folder}")
endforeach()
# These two visit every cell of a picture.
set_source_files_properties(layout/picture.cpp layout/svg.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)

add_executable(tw main.cpp)
target_link_libraries(tw PRIVATE tw_cli tw::warnings)
target_compile_options(tw PRIVATE -O0)
target_link_options(tw PRIVATE -s)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/classroom")  # A hand-out has none.
  add_subdirectory(classroom)
endif()
