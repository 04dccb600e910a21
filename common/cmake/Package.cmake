# What other projects see: the targets tilewright::tiles, kernels and tw, the rules of `cmake --install`, and CPack's.

add_library(tilewright::tiles ALIAS tw_tiles)
set_target_properties(tw_tiles PROPERTIES EXPORT_NAME tiles)
if(TARGET tw_kernels)
  add_library(tilewright::kernels ALIAS tw_kernels)
  set_target_properties(tw_kernels PROPERTIES EXPORT_NAME kernels)
  # Some toolchains would write an RPATH, which keeps the simulator from replacing the CUDA runtime.
  target_link_options(tw_kernels INTERFACE "$<HOST_LINK:LINKER:--enable-new-dtags>")
endif()
# Among sources it is the launcher, which builds what it needs when it is first run.
add_executable(tilewright::tw IMPORTED GLOBAL)
set_target_properties(tilewright::tw PROPERTIES IMPORTED_LOCATION "${PROJECT_SOURCE_DIR}/tw")

if(NOT TW_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Tilewright")
set(staging "${PROJECT_BINARY_DIR}/package")

add_custom_target(tw_package)  # Builds all that is installed, and no test.

# Exports a target in a file of its own, so that the headers can be found where there is no CUDA Toolkit.
function(tw_install_library name headers)
  install(TARGETS tw_${name} EXPORT ${name} LIBRARY COMPONENT library INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${name} NAMESPACE tilewright:: DESTINATION "${package_folder}" COMPONENT development)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${headers}" TYPE INCLUDE COMPONENT development
          FILES_MATCHING REGEX "\\.(h|hpp|cuh)$")
  add_dependencies(tw_package tw_${name})
endfunction()

tw_install_library(tiles common/include/tw)
if(TARGET tw_kernels)
  tw_install_library(kernels solutions/library/include/tilewright)
endif()

configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/TilewrightConfig.cmake.in" "${staging}/TilewrightConfig.cmake"
                              INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_BINDIR
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file("${staging}/TilewrightConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${staging}/TilewrightConfig.cmake" "${staging}/TilewrightConfigVersion.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/OldCMake.cmake"
        DESTINATION "${package_folder}" COMPONENT development)

if(TW_WORKBOOK)
  include(InstallTools)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME "tilewright-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.(git|tw|progress)(/|$)" "/build/")
  include(CPack)
endif()
