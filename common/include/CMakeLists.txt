# The tile library: headers only.
add_library(tw_tiles INTERFACE)
add_library(tw::tiles ALIAS tw_tiles)
target_include_directories(tw_tiles INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_compile_features(tw_tiles INTERFACE cxx_std_20)
target_compile_options(tw_tiles INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
