# A project whose programs reach NPP through static libraries of their own, under the older
# policies, where such a library does not pass on the link options of its dependencies.
cmake_minimum_required(VERSION 3.14)
project(layered C)

find_package(CUDAToolkit REQUIRED)
find_package(rnpp REQUIRED)
rnpp_replace_cuda_targets()

file(WRITE "${CMAKE_BINARY_DIR}/empty.c" "")
add_library(over_shared STATIC ../../programs/core.c)
target_link_libraries(over_shared PRIVATE CUDA::npps CUDA::nppist)
add_executable(shared "${CMAKE_BINARY_DIR}/empty.c")
target_link_libraries(shared over_shared)
add_library(over_static STATIC ../../programs/core.c)
target_link_libraries(over_static PRIVATE CUDA::npps_static CUDA::nppist_static)
add_executable(static "${CMAKE_BINARY_DIR}/empty.c")
target_link_libraries(static over_static)
install(TARGETS shared static)
