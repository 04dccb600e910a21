# Third-party libraries. Shared ones are copied beside the programs, so that a build runs where they are not installed.

find_package(Threads REQUIRED)
find_package(doctest 2.4.9 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(reproc++ 14 REQUIRED)

# Copies a shared library into build/bin/<folder> under its soname, and returns the copy's path.
function(tw_bundle_library library soname folder result)
  set(copy "${PROJECT_BINARY_DIR}/bin/${folder}/${soname}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin/${folder}")
  file(REAL_PATH "${library}" library)
  file(COPY_FILE "${library}" "${copy}" ONLY_IF_DIFFERENT)
  set(${result} "${copy}" PARENT_SCOPE)
endfunction()

# The compiler that ./tw installs may be newer than the system's C++ library, so it brings its own.
if(CMAKE_CXX_COMPILER MATCHES "/\\.tw/compiler/")
  cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
  foreach(soname IN ITEMS libstdc++.so.6 libgcc_s.so.1)
    tw_bundle_library("${compiler_folder}/../lib/${soname}" ${soname} lib copy)
    link_libraries("$<BUILD_INTERFACE:${copy}>")
  endforeach()
endif()

foreach(target IN ITEMS fmt::fmt reproc reproc++)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    get_target_property(configurations ${target} IMPORTED_CONFIGURATIONS)
    list(GET configurations 0 configuration)
    get_target_property(library ${target} IMPORTED_LOCATION_${configuration})
    get_target_property(soname ${target} IMPORTED_SONAME_${configuration})
    tw_bundle_library("${library}" "${soname}" lib copy)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_${configuration} "${copy}")
  endif()
endforeach()

# toml++ is used header-only, by one source file.
find_path(TW_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(tw::toml INTERFACE IMPORTED)
target_include_directories(tw::toml INTERFACE "${TW_TOML_INCLUDE_DIR}")

foreach(name IN ITEMS zstd lz4)
  find_path(TW_${name}_INCLUDE_DIR ${name}.h REQUIRED)
  # A system's archive may not be position independent, so only our own prefix is searched for one.
  find_library(TW_${name}_LIBRARY lib${name}.a PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES lib NO_DEFAULT_PATH)
  find_library(TW_${name}_LIBRARY ${name} REQUIRED)
  add_library(tw::${name} UNKNOWN IMPORTED)
  set_target_properties(tw::${name} PROPERTIES
    IMPORTED_LOCATION "${TW_${name}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${TW_${name}_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES Threads::Threads)
endforeach()
