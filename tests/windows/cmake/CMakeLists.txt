# A project that gets rnpp's DLLs beside its programs: one on rnpp's own targets, and one written
# for NVIDIA's NPP.
cmake_minimum_required(VERSION 3.21)
project(windows C)

find_package(CUDAToolkit REQUIRED)
find_package(rnpp 0.1 REQUIRED)
rnpp_replace_cuda_targets()

add_executable(native ../../drop-in/programs/core.c)
target_link_libraries(native rnpp::npps rnpp::nppist)
add_executable(switched ../../drop-in/programs/core.c)
target_link_libraries(switched CUDA::npps CUDA::nppist)

foreach(program native switched)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${program})
  add_custom_command(TARGET ${program} POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:${program}> $<TARGET_FILE_DIR:${program}>)
endforeach()
