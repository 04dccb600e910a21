# tw-class: `./tw handout` and `./tw grade`. It exists once miniz does, which either command installs.
find_path(TW_MINIZ_INCLUDE_DIR miniz/miniz.h HINTS "${PROJECT_SOURCE_DIR}/.tw/zip/include")
find_library(TW_MINIZ_LIBRARY miniz HINTS "${PROJECT_SOURCE_DIR}/.tw/zip/lib")
if(NOT TW_MINIZ_INCLUDE_DIR OR NOT TW_MINIZ_LIBRARY)
  return()
endif()
tw_bundle_library("${TW_MINIZ_LIBRARY}" libminiz.so.3 lib miniz)

add_library(tw_classroom STATIC
  archive.cpp
  attempt.cpp
  autograder.cpp
  clean_tree.cpp
  course_files.cpp
  grade.cpp
  handout.cpp
  handout_plan.cpp
  handout_registry.cpp
  leaks.cpp
  marker.cpp
  recipe.cpp
  records.cpp
  reports.cpp
  sandbox.cpp
  source_scan.cpp
  submission.cpp
)
target_include_directories(tw_classroom SYSTEM PRIVATE "${TW_MINIZ_INCLUDE_DIR}")
target_link_libraries(tw_classroom PUBLIC tw_cli PRIVATE "${miniz}" nlohmann_json::nlohmann_json tw::toml tw::warnings)
target_compile_options(tw_classroom PRIVATE -O0)  # Like `tw`, it mostly waits for compilers.
set_target_properties(tw_classroom PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)  # Two units, one for each core.

add_executable(tw_class main.cpp)
set_target_properties(tw_class PROPERTIES OUTPUT_NAME tw-class)
target_link_libraries(tw_class PRIVATE tw_classroom tw::warnings)
target_compile_options(tw_class PRIVATE -O0)
target_link_options(tw_class PRIVATE -s)
