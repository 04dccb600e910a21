# Tilewright as other projects use it: installed, unpacked from an archive, or fetched with git.
if(NOT TARGET tw_package OR NOT TARGET tw_kernels)
  return()
endif()

tw_add_host_test(package_consumers SOURCES outside.cpp installed_test.cpp fetched_test.cpp LIBRARIES cli_test_support FULL)
add_dependencies(package_consumers tw_package)
