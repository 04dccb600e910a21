# libtilewright.so: the chapters' capstones behind tw::gemm and a C API.
add_library(tw_library_setup INTERFACE)
target_include_directories(tw_library_setup INTERFACE . .. include)
target_link_libraries(tw_library_setup INTERFACE tw::tiles tw::cudart)
# CMake's visibility properties would have to be repeated on every object library.
target_compile_options(tw_library_setup INTERFACE
  "$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-fPIC$<COMMA>-fvisibility=hidden,-fPIC;-fvisibility=hidden>")

# What the tests of the cost model also need.
add_library(tw_library_planning OBJECT gemm/cost_model.cpp)
target_link_libraries(tw_library_planning PUBLIC tw_library_setup PRIVATE tw::warnings)

add_library(tw_kernels SHARED c_api.cpp card.cpp checks.cpp gemm/gemm.cpp gemm/kernels.cpp gemm/ranking.cpp
            gemm/repack.cu gemm/staging.cpp gemm/validate.cpp)
add_library(tw::kernels ALIAS tw_kernels)
set_target_properties(tw_kernels PROPERTIES
  OUTPUT_NAME tilewright
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_include_directories(tw_kernels PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
# A caller must share the library's runtime, and its linker must see the driver, or the toolkit's stub of it.
target_link_libraries(tw_kernels PUBLIC tw::tiles $<BUILD_INTERFACE:tw::cudart> $<INSTALL_INTERFACE:CUDA::cudart>
                      CUDA::cuda_driver PRIVATE tw_library_planning tw_library_setup)
tw_target_cuda(tw_kernels 80)

# Compiles the kernels for one type and one pair of contiguous modes, so that the forms build in parallel.
function(tw_add_gemm_form source arch type major_a major_b)
  set(name tw_gemm_${arch}_${type}_${major_a}_${major_b})
  add_library(${name} OBJECT gemm/${source})
  target_compile_definitions(${name} PRIVATE TW_TYPE=k${type} TW_MAJOR_A=${major_a} TW_MAJOR_B=${major_b})
  target_link_libraries(${name} PRIVATE tw_library_setup)
  tw_target_cuda(${name} ${arch})
  target_link_libraries(tw_kernels PRIVATE ${name})
endfunction()

tw_add_gemm_form(hopper_kernels.cu 90a Tf32 K K)
tw_add_gemm_form(sm80_kernels.cu 80 Tf32 K K)
foreach(major_a IN ITEMS K MN)
  foreach(major_b IN ITEMS K MN)
    foreach(type IN ITEMS F16 Bf16)
      tw_add_gemm_form(hopper_kernels.cu 90a ${type} ${major_a} ${major_b})
      tw_add_gemm_form(sm80_kernels.cu 80 ${type} ${major_a} ${major_b})
    endforeach()
    tw_add_gemm_form(fp32_kernels.cu 80 F32 ${major_a} ${major_b})
  endforeach()
endforeach()

foreach(type IN ITEMS F16 Bf16)
  add_library(tw_gemm_100a_${type} OBJECT gemm/blackwell_kernels.cu)
  target_compile_definitions(tw_gemm_100a_${type} PRIVATE TW_TYPE=k${type})
  target_link_libraries(tw_gemm_100a_${type} PRIVATE tw_library_setup)
  tw_target_cuda(tw_gemm_100a_${type} 100a)
  target_link_libraries(tw_kernels PRIVATE tw_gemm_100a_${type})
endforeach()

add_subdirectory(attention)
add_subdirectory(fp8)
add_subdirectory(sparse)
