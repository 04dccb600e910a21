# The simulator: a static core, and the stand-ins for NVIDIA's libraries that put it behind the CUDA API.

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ptx/*.cpp exec/*.cpp check/*.cpp)
add_library(tw_sim_core STATIC ${core_sources})
set_target_properties(tw_sim_core PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(tw_sim_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(tw_sim_core PRIVATE tw::warnings)
# No -march, so that a build runs on any CPU of its family; exec/vectorised.hpp picks AVX2 at load time instead.
# The compiler must not fuse a multiplication and an addition that the PTX keeps apart.
target_compile_options(tw_sim_core PUBLIC -ffp-contract=off -fno-strict-aliasing
  PRIVATE -fno-math-errno -fno-trapping-math $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic -Wno-psabi>)
target_precompile_headers(tw_sim_core PRIVATE <algorithm> <array> <cmath> <functional> <map> <memory> <optional> <set> <span>
                          <stdexcept> <string> <vector>)

add_subdirectory(runtime)

add_executable(tw_supported_ptx tools/supported_ptx.cpp)
target_link_libraries(tw_supported_ptx PRIVATE tw_sim_core tw::warnings)
add_custom_target(update_supported_ptx COMMAND tw_supported_ptx > "${PROJECT_SOURCE_DIR}/docs/supported-ptx.md" VERBATIM)
